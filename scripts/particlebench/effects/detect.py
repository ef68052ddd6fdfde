"""Reads an effect file with the reader that its content calls for."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from particlebench.cli import InputError
from particlebench.effects import libgdx, particle_designer, starling
from particlebench.effects.fields import printable
from particlebench.effects.workload import Effect, fit_to_limits
from particlebench.text_files import decode

LARGEST_FILE = 16 << 20  # room for an embedded texture
MOST_ELEMENTS = 100_000

_FORMATS = "a Particle Designer .plist, a Starling .pex or a libGDX 2D .p"


def read_effect(data: bytes) -> Effect:
    if len(data) > LARGEST_FILE:
        raise InputError(f"is over the limit of {LARGEST_FILE >> 20} MiB")
    effect = _read_any_format(data)
    fit_to_limits(effect)
    return effect


def _read_any_format(data: bytes) -> Effect:
    if data.startswith(b"bplist"):
        return particle_designer.read_binary(data)
    text = decode(data).lstrip("\N{ZERO WIDTH NO-BREAK SPACE}").rstrip("\0\x1a")
    if not text.strip():
        raise InputError("is empty")
    if libgdx.recognises(text):
        return libgdx.read(text)
    if not text.lstrip().startswith("<"):
        raise InputError(f"is not {_FORMATS}")
    root = _parse_xml(text)
    if root.tag in ("plist", "dict"):
        return particle_designer.read_xml(root)
    if root.tag == "particleemitterconfig":
        return starling.read(root)
    raise InputError(f"is XML with the root <{printable(root.tag)}>, not {_FORMATS}")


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
