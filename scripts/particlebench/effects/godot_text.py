"""The sections of a Godot .tscn or .tres file.

No pattern here repeats a group without a bound, since the matcher would keep a record of each
repeat: a gigabyte for a string of 20 MB.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from particlebench.cli import InputError
from particlebench.effects.fields import Fields, line_number, printable

# Each text that a key is given. A sound file gives one.
Properties = dict[str, set[str]]

_LONGEST_ATTRIBUTE = 4096
_KINDS = "gd_scene|gd_resource|ext_resource|sub_resource|resource|node|connection|editable"
_PLAIN_STRING = r'"[^"\\]*"'
_PART_OF_A_STRING = re.compile(r'[^"\\]*(?:\\.[^"\\]*){0,100}', re.DOTALL)
_HEADER_TOKEN = re.compile(
    rf'(?:\b(\w+) *= *)?({_PLAIN_STRING}|["\[\]]|\b\w+ *\((?: *{_PLAIN_STRING} *|[\w ,]*)\)|\w+)')
_BRACKET_OR_QUOTE = re.compile(r'[]"(){}[]')
_CALL = re.compile(r"(\w+) *\((.*)\)")


@dataclass(slots=True)
class Section:
    kind: str
    attributes: dict[str, str] = field(default_factory=dict)
    properties: Properties = field(default_factory=dict)


def sections(text: str, keys: Iterable[str]) -> Iterator[Section]:
    """Keeps only the values of `keys`, so a scene's meshes and tile maps cost one scan."""
    # Strings are matched too, since a built-in script can hold what looks like a section.
    tokens = re.compile(
        rf'\n[ \t]*(?:\[(?P<kind>{_KINDS})\b'
        rf'|(?P<quote>")?(?P<key>{"|".join(keys)})(?(quote)"(?= *=)|(?![\w/]))'
        r"(?P<equals>[ \t]*=)?(?=(?P<value>[^\n;]*))"
        r"|;[^\n]*|(?P<damaged>(?:\[ *)?\w+ +(?:name|type|path)=)|(?P<conflict><{7}|={7}|>{7}))"
        rf'|{_PLAIN_STRING}|(?P<string>")')
    text = "\n" + text
    section, position = Section(""), 0
    while token := tokens.search(text, position):
        found, position = token.lastgroup, token.end()
        if found == "value":
            # With no equals sign the whole line is the value, which is refused if it is asked for.
            value = token["value"] if token["equals"] else token["key"] + token["value"]
            section.properties.setdefault(token["key"], set()).add(value.strip())
        elif found == "kind":
            yield section
            section = Section(token["kind"])
            position = _read_header(text, position, section.attributes)
        elif found == "string":
            position = _end_of_string(text, position)
        if position < 0 or found in ("damaged", "conflict"):
            raise _damage(found, line_number(text, token.end()) - 1)
    _check_last_line(text)
    yield section


def as_fields(properties: Properties, where: str) -> Fields:
    fields = Fields(where)
    for key, texts in properties.items():
        for text in texts:
            fields.add(key, text)
    return fields


def call(value: str, what: str, *names: str) -> tuple[str, str]:
    """The name and argument of SubResource( 3 ), ExtResource("id") or NodePath("a/b")."""
    if value == "null":
        return "", ""
    match = _CALL.fullmatch(value[:_LONGEST_ATTRIBUTE])
    if match is None or match[1] not in names:
        wanted = " or ".join(f"{name}(...)" for name in names)
        raise InputError(f"{what} must be {wanted}, not '{printable(value)}'")
    return match[1], _unquoted(match[2].strip())


def _unquoted(text: str) -> str:
    if not text.startswith('"'):
        return text
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if "\\" in text else text[1:-1]


def _damage(found: str | None, line: int) -> InputError:
    if found == "conflict":
        return InputError(f"has part of a merge conflict on line {line}; resolve it first")
    if found == "damaged":
        return InputError(f"is damaged: cannot read the section header on line {line}")
    what = "string" if found == "string" else "section header"
    return InputError(f"is truncated or damaged: the {what} on line {line} never ends")


def _end_of_string(text: str, position: int) -> int:
    """The position after the closing quote, or -1."""
    while (part := _PART_OF_A_STRING.match(text, position)) and part.end() > position:
        position = part.end()
    return position + 1 if text.startswith('"', position) else -1


def _read_header(text: str, position: int, attributes: dict[str, str]) -> int:
    """The position after the closing bracket, or -1. Godot 3 writes groups over several lines."""
    depth = 1
    while depth and position >= 0:
        token = _HEADER_TOKEN.search(text, position)
        if token is None:
            return -1
        start, position = token.span(2)
        if text[start] in "[]":
            depth += 1 if text[start] == "[" else -1
            continue
        if position == start + 1 and text[start] == '"':
            position = _end_of_string(text, position)
        if token[1] and depth == 1:
            attributes[token[1]] = _unquoted(text[start:min(position, start + _LONGEST_ATTRIBUTE)])
        elif depth == 1 and token[2] in ("name", "type", "parent", "instance", "path", "id"):
            raise _damage("damaged", line_number(text, start) - 1)
    return position


def _check_last_line(text: str) -> None:
    line = text[text.rfind("\n") + 1:].strip()
    if line.startswith(";"):
        return
    depth = position = 0
    while token := _BRACKET_OR_QUOTE.search(line, position):
        position = token.end()
        if token[0] != '"':
            depth += 1 if token[0] in "([{" else -1
        elif (position := _end_of_string(line, position)) < 0:
            return  # the end of a string of many lines
    if depth > 0 or line.endswith(("=", ",")) or re.fullmatch(r"[\w/]+", line):
        raise InputError("is truncated in the middle of its last line")
