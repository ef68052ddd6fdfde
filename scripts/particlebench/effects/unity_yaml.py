"""The documents of a Unity file, and the few values that are wanted from them.

A scene can be hundreds of megabytes, so the text of each wanted key is cut out by its indentation
and only that goes to the YAML parser.
"""

import importlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from particlebench.cli import InputError
from particlebench.effects.fields import LARGEST_NUMBER, parse_number, printable

DEEPEST_NESTING = 20
LARGEST_VALUE = 1 << 20

_DOCUMENT = re.compile(r"\n--- +!u!(\d+) +&(-?\d+)([^\n]*)")
_FIRST_CHILD = re.compile(r":[ \t]*\n+( +)")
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
        return str(self.child(key).mapping.get("fileID", "0")) if key in self else "0"

    def _at(self, key: str) -> object:
        if key not in self:
            raise InputError(f"{self.where}{key} is missing; is the file truncated?")
        return self.mapping[key]

    def _as_values(self, key: str, value: object) -> "Values":
        if not isinstance(value, dict):
            raise InputError(f"{self.where}{key} has no keys; is the file truncated?")
        return Values(value, f"{self.where}{key}.")


def documents(text: str) -> Iterator[Document]:
    starts = list(_DOCUMENT.finditer("\n" + text))
    ends = [start.start() for start in starts[1:]] + [len(text)]
    for start, end in zip(starts, ends):
        yield Document(start[1], start[2], "stripped" in start[3], slice(start.end(), end))


def cut_out(text: str, *keys: str) -> str:
    """The lines of some keys, from the text of a mapping under its own name."""
    first = _FIRST_CHILD.search(text)
    if first is None:
        return ""
    indent = first[1]
    lines = rf"\n{indent}(?:{'|'.join(keys)}):.*(?:\n+{indent}[ -].*)*"
    return "".join(re.findall(lines, text))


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
            open_items[-1].append(dict(zip(map(str, items[::2]), items[1::2])))
        elif kind == "AliasEvent":
            raise InputError(f"{where}has a YAML alias, which Unity never writes")
    return open_items[0][0] if open_items[0] else None
