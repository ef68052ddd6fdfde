"""The documents of a Unity file, and the few values that are wanted from them.

A scene can be hundreds of megabytes, so the text of each wanted key is cut out by its indentation
and only that goes to the YAML parser.
"""

import importlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple

from particlebench.cli import InputError
from particlebench.effects.fields import LARGEST_NUMBER, line_number, parse_number, printable

DEEPEST_NESTING = 20
LARGEST_VALUE = 1 << 20

_HEADER = re.compile(r"^(?:%TAG +!u! |--- +!u!\d)", re.MULTILINE)
_DOCUMENT = re.compile(r"--- +!u!(\d+) +&(-?\d+)([^\n]*)")
_DOCUMENT_START = re.compile(r"---(?<![^\n]---) +!")
_FIRST_CHILD = re.compile(r":[ \t]*\n(?:\s*\n)?( +)")
_BLANK_OR_COMMENT = r"[ \t]*(?:#|$)"
_INFINITIES = {"Infinity": LARGEST_NUMBER, "-Infinity": -LARGEST_NUMBER}


class Document(NamedTuple):
    class_id: str
    file_id: str
    stripped: bool
    span: slice


@dataclass
class Values:
    """A YAML mapping whose scalars are still text, with its place for error messages."""

    mapping: dict[str, object]
    where: str

    def __contains__(self, key: str) -> bool:
        return key in self.mapping

    def number(self, key: str, default: float | None = None) -> float:
        if default is not None and key not in self:
            if any(isinstance(child, dict) and key in child for child in self.mapping.values()):
                raise InputError(f"{self.where}{key} is indented too far")
            return default
        text = self._at(key)
        if not isinstance(text, str):
            raise InputError(f"{self.where}{key} must be a number")
        return _INFINITIES.get(text) or parse_number(text, self.where + key)

    def child(self, key: str) -> "Values":
        return self._as_values(key, self._at(key))

    def children(self, key: str) -> list["Values"]:
        items = self.mapping.get(key, [])
        if not isinstance(items, list):
            raise InputError(f"{self.where}{key} must be a list; is the file truncated?")
        return [self._as_values(key, item) for item in items]

    def reference(self, key: str) -> str:
        return str(self.child(key)._at("fileID")) if key in self else "0"

    def _at(self, key: str) -> object:
        if key not in self:
            raise InputError(f"{self.where}{key} is missing; is the file truncated?")
        return self.mapping[key]

    def _as_values(self, key: str, value: object) -> "Values":
        if not isinstance(value, dict):
            raise InputError(f"{self.where}{printable(key)} has no keys; is the file truncated?")
        return Values(value, f"{self.where}{printable(key)}.")


def recognises(text: str) -> bool:
    return _HEADER.search(text, 0, 1024) is not None


def documents(text: str) -> Iterator[Document]:
    starts = (start.start() for start in _DOCUMENT_START.finditer(text))
    for start, end in pairwise(chain(starts, [len(text)])):
        header = _DOCUMENT.match(text, start)
        if header is None:
            line = line_number(text, start)
            raise InputError(f"is truncated or damaged: cannot read the header on line {line}")
        yield Document(header[1], header[2], "stripped" in header[3], slice(header.end(), end))


def cut_out(text: str, *keys: str) -> str:
    """The lines of some keys, from the text of a mapping under its own name."""
    first = _FIRST_CHILD.search(text)
    if first is None:
        return ""
    indent = first[1]
    # One pattern for all of a key's lines would keep a record of each, to backtrack.
    next_key = re.compile(rf"\n(?!{indent}[ -]|{_BLANK_OR_COMMENT})", re.MULTILINE)
    pieces = []
    for start in re.finditer(rf"\n{indent}(?:{'|'.join(keys)}):", text):
        end = next_key.search(text, start.end())
        pieces.append(text[start.start():end.start() if end else None])
    return "".join(pieces)


def reference_in(text: str, key: str) -> str:
    """The id in `key: {fileID: 7}`, or "0". Quicker than parsing, for what every object has."""
    found = re.search(rf"\b(?:{key}): *\{{fileID: *(-?\d{{1,20}})", text)
    return found[1] if found else "0"


def as_name(value: str) -> str:
    """Unity leaves some names bare that YAML would have in quotes."""
    name = value.strip()
    if name.startswith(("'", '"')):
        name = str(parse(f"m_Name: {name}", "m_Name: ").mapping.get("m_Name", ""))
    return printable(name)


def read_keys(text: str, keys: Iterable[str], where: str) -> Values:
    """Refuses a line that would end the mapping early and so hide the keys after it."""
    if first := _FIRST_CHILD.search(text):
        shallow = re.compile(rf"\n(?!{first[1]}|{_BLANK_OR_COMMENT}|\.\.\.$)(.+)", re.MULTILINE)
        if stray := shallow.search(text, first.start()):
            line = printable(stray[1].strip())
            raise InputError(f"{where}is damaged: the line '{line}' is not indented like the rest")
    return parse(cut_out(text, *keys), where)


def refuse_unread(text: str, values: Values, keys: Iterable[str]) -> None:
    """Older versions lack some keys, but one that is in the text must have been read."""
    if absent := "|".join(key for key in keys if key not in values):
        if found := re.search(rf"\n[ \t]*((?:{absent})\b.*)", text, re.IGNORECASE):
            raise InputError(f"{values.where}cannot read the line '{printable(found[1])}'; "
                             "check its indentation, letter case and colon")


def parse(text: str, where: str) -> Values:
    if len(text) > LARGEST_VALUE:
        raise InputError(f"{where}its settings are over the limit of {LARGEST_VALUE >> 20} MiB")
    yaml = _yaml()
    try:
        events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        tree = _tree(events, where)
    except yaml.YAMLError as error:
        problem = printable(str(getattr(error, "problem", "a control character")), 100)
        raise InputError(f"{where}truncated or damaged YAML: {problem}") from None
    return Values(tree if isinstance(tree, dict) else {}, where)


def _yaml() -> Any:
    """Imported on demand, since no other format needs it."""
    try:
        return importlib.import_module("yaml")
    except ImportError:
        raise InputError(
            "is a Unity file, which needs PyYAML: pip install pyyaml, or on Debian python3-yaml"
        ) from None


def _mapping(keys_and_values: list[object], where: str) -> dict[str, object]:
    mapping: dict[str, object] = {}
    for key, value in zip(map(str, keys_and_values[::2]), keys_and_values[1::2]):
        if mapping.setdefault(key, value) != value:
            raise InputError(f"{where}{printable(key)} appears twice, with different values")
    return mapping


def _tree(events: Iterator[Any], where: str) -> object:
    """In place of yaml.load, whose C version overflows the stack on deep nesting."""
    open_items: list[list[Any]] = [[]]
    for event in events:
        kind = type(event).__name__
        if kind == "ScalarEvent":
            open_items[-1].append(event.value)
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            open_items.append([])
            if len(open_items) > DEEPEST_NESTING:
                raise InputError(f"{where}YAML nests over the limit of {DEEPEST_NESTING} levels")
        elif kind == "SequenceEndEvent":
            items = open_items.pop()
            open_items[-1].append(items)
        elif kind == "MappingEndEvent":
            items = open_items.pop()
            open_items[-1].append(_mapping(items, where))
        elif kind == "AliasEvent":
            raise InputError(f"{where}has a YAML alias, which Unity never writes")
    return open_items[0][0] if open_items[0] else None
