"""Decides what is an effect file, and reads one with the reader that its content calls for."""

import os
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from particlebench.cli import InputError
from particlebench.effects import (godot, godot_scenes, libgdx, particle_designer, starling, unity,
                                   unity_yaml)
from particlebench.effects.fields import printable
from particlebench.effects.file_text import (HEAD_BYTES, LARGEST_SCENE, as_text, check_head,
                                             refuse_merge_conflict)
from particlebench.effects.nesting import Project
from particlebench.effects.workload import Effect, fit_to_limits

LARGEST_FILE = 16 << 20  # room for an embedded texture
MOST_ELEMENTS = 100_000

FORMATS = ("a Particle Designer .plist, a Starling .pex, a libGDX 2D .p, a Godot .tscn "
           "or a Unity .prefab or .unity")

# With .scn and .vfx, which cannot be read, so that the user is told why.
_SUFFIXES = {".plist", ".pex", ".p", ".pe", ".party", ".particle",
             ".tscn", ".escn", ".scn", ".prefab", ".unity", ".vfx"}


def has_effect_suffix(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in _SUFFIXES


def is_effect_file(path: Path) -> bool:
    """By its suffix, or else by its first bytes. A workload's JSON is not one."""
    if has_effect_suffix(path.name):
        return True
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        head = as_text(file.read(HEAD_BYTES)).lstrip()
    if head.startswith(("{", "/")):
        return False
    return head.startswith(("<", "bplist")) or libgdx.recognises(head) or _is_scene(head)


def read_effect_file(path: Path, project: Project | None = None) -> Effect:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        limit = _check_head(head, os.fstat(file.fileno()).st_size)
        return read_effect(head + file.read(limit), path, project)


def read_effect(data: bytes, path: Path | None = None, project: Project | None = None) -> Effect:
    """The files that this one names are looked up from `path`."""
    _check_head(data[:HEAD_BYTES], len(data))
    effect = _read_any_format(data, path, project or Project())
    fit_to_limits(effect)
    return effect


def _check_head(head: bytes, size: int) -> int:
    """Refuses a file before the rest is read, or gives the most bytes that it may have."""
    limit = LARGEST_SCENE if _is_scene(as_text(head)) else LARGEST_FILE
    check_head(head, size, limit)
    return limit


def _is_scene(text: str) -> bool:
    return godot_scenes.recognises(text) or unity_yaml.recognises(text)


def _read_any_format(data: bytes, path: Path | None, project: Project) -> Effect:
    if data.startswith(b"bplist"):
        return particle_designer.read_binary(data)
    text = as_text(data)
    if not text or text.isspace():
        raise InputError("is empty")
    refuse_merge_conflict(text)
    if godot_scenes.recognises(text):
        return godot.read(text, path, project)
    if unity_yaml.recognises(text):
        return unity.read(text, path, project)
    if libgdx.recognises(text):
        return libgdx.read(text)
    if not text.lstrip().startswith("<"):
        raise InputError(f"is not {FORMATS}")
    root = _parse_xml(text)
    if root.tag in ("plist", "dict"):
        return particle_designer.read_xml(root)
    if root.tag == "particleemitterconfig":
        return starling.read(root)
    raise InputError(f"is XML with the root <{printable(root.tag)}>, not {FORMATS}")


def _parse_xml(text: str) -> Element:
    """Gives tags and attributes in lower case, without namespace prefixes."""
    builder = TreeBuilder()
    elements = 0

    def plain(name: str) -> str:
        return name.rpartition(":")[2].lower()

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal elements
        elements += 1
        if elements > MOST_ELEMENTS:
            raise InputError(f"is over the limit of {MOST_ELEMENTS:,} XML elements")
        builder.start(plain(tag), {plain(name): value for name, value in attributes.items()})

    def refuse_entity(*_declaration: object) -> None:
        raise InputError("declares an XML entity, which no effect file needs")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: builder.end(plain(tag))
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse_entity
    document = text.lstrip()
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(document))
        raise InputError(
            f"is truncated or damaged XML: {expat.ErrorString(error.code)} on line {line}"
        ) from None
    return builder.close()
