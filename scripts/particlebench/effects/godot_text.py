"""The sections of a Godot .tscn or .tres file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from particlebench.cli import InputError

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_KINDS = "gd_scene|gd_resource|ext_resource|sub_resource|resource|node|connection|editable"
_ATTRIBUTE = re.compile(rf'\b(\w+) *= *({_STRING}|[^\s"\]]+)', re.DOTALL)
_QUOTED = re.compile(_STRING, re.DOTALL)
_CALL = re.compile(r"(\w+) *\((.*)\)")


@dataclass
class Section:
    kind: str
    header: str
    values: list[tuple[str, str]] = field(default_factory=list)

    def attributes(self) -> dict[str, str]:
        return {key: unquoted(value) for key, value in _ATTRIBUTE.findall(self.header)}

    def value(self, key: str) -> str:
        return dict(self.values).get(key, "")


def sections(text: str, keys: Iterable[str]) -> Iterator[Section]:
    """Keeps only the values of `keys`, so a scene's meshes and tile maps cost one scan."""
    # Strings are matched too, since a built-in script can hold what looks like a section.
    tokens = re.compile(
        rf'\n[ \t]*(?:\[(?P<kind>{_KINDS})\b(?P<header>[^"\n]*(?:{_STRING}[^"\n]*)*)'
        rf"|(?P<key>{'|'.join(keys)})[ \t]*=(?=(?P<value>[^\n;]*))|;[^\n]*)"
        rf'|{_STRING}|"(?P<unclosed>)',
        re.DOTALL,
    )
    section = Section("", "")
    for token in tokens.finditer("\n" + text):
        found = token.lastgroup
        if found == "value":
            section.values.append((token["key"], token["value"].strip()))
        elif found == "header" and "]" in token["header"]:
            yield section
            section = Section(token["kind"], token["header"])
        elif found is not None:
            line = text.count("\n", 0, token.start()) + 1
            what = "section header" if found == "header" else "string"
            raise InputError(f"is truncated or damaged: the {what} on line {line} never ends")
    _check_last_line(text)
    yield section


def unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith('"') else text


def call(value: str) -> tuple[str, str]:
    """The name and argument of SubResource( 3 ), ExtResource("id") or NodePath("a/b")."""
    match = _CALL.fullmatch(value)
    return (match[1], unquoted(match[2].strip())) if match else ("", "")


def _check_last_line(text: str) -> None:
    line = text[text.rfind("\n") + 1:].strip()
    if line.startswith(";") or '"' in _QUOTED.sub("", line):
        return  # a comment, or the end of a string of many lines
    line = _QUOTED.sub("0", line)
    is_open = sum(map(line.count, "([{")) > sum(map(line.count, ")]}"))
    if is_open or line.endswith(("=", ",")) or re.fullmatch(r"[\w/]+", line):
        raise InputError("is truncated in the middle of its last line")
