"""A prefab instance's overrides, and what they make of its prefab's values."""

import re
from collections.abc import Callable, Container
from typing import NamedTuple

from particlebench.cli import InputError
from particlebench.effects.fields import printable
from particlebench.effects.unity_yaml import as_name, reference_in

LONGEST_ARRAY = 1000
_DEEPEST_PATH = 20

_ENTRY = re.compile(r"\n *- +(?=target:)")
_PATH_AND_VALUE = re.compile(r"\n *propertyPath: *['\"]?([^\s'\"]+).*\n *value:(.*)")
_INDEX = re.compile(r"data\[(\d{1,9})\]")
# An added element of an empty array: a burst, a curve's key or a sub-emitter.
_BLANK = {"time": "0", "value": "0", "countCurve": {"minMaxState": "0", "scalar": "0"}}


class Override(NamedTuple):
    target: str
    path: str
    value: object


class NoSuchSetting(Exception):
    """The prefab was saved by another version of Unity than the instance."""


def overrides_in(instance: str, targets: Container[str]) -> list[Override]:
    """Arrays' sizes come first, since an override beyond an array's end does nothing."""
    overrides = []
    for entry in _ENTRY.split(instance)[1:]:
        if (target := reference_in(entry, "target")) not in targets:
            continue
        if (found := _PATH_AND_VALUE.search(entry)) is None:
            raise InputError(f"is truncated or damaged: an override of object {target} is unread")
        path, text = found.groups()
        value: object = as_name(text) if path == "m_Name" else text.strip()
        if not text.strip() and path != "m_Name":
            value = {"fileID": reference_in(entry, "objectReference")}
        overrides.append(Override(target, path, value))
    return sorted(overrides, key=lambda each: (not each.path.endswith(".size"), len(each.path)))


def removed_in(instance: str) -> set[str]:
    lists = re.split(r"\n *m_Removed(?:Components|GameObjects):", instance)[1:]
    items = (re.split(r"\n *m_\w", each, maxsplit=1)[0] for each in lists)
    return {found for each in items for found in re.findall(r"fileID: *(-?\d+)", each)}


def overridden(values: object, override: Override) -> object:
    """Copies only what is on the way to the setting, since instances share the rest."""
    def changed(old: object, path: list[str], in_array: bool) -> object:
        if not path or (path == ["scalar"] and isinstance(old, str)):
            return override.value
        if path[0] == "Array" and len(path) > 1 and (isinstance(old, list) or old is None):
            return changed_array(list(old or []), path[1], path[2:])
        if old is None and in_array:
            old = {}
        if not isinstance(old, dict):
            raise NoSuchSetting
        return old | {path[0]: changed(old.get(path[0]), path[1:], in_array)}

    def changed_array(items: list[object], place: str, rest: list[str]) -> object:
        if place == "size":
            size = str(override.value)
            if not size.isdecimal() or len(size) > 9 or int(size) > LONGEST_ARRAY:
                raise InputError(f"{printable(override.path)} must be from 0 to {LONGEST_ARRAY:,}")
            return (items + [items[-1] if items else _BLANK] * int(size))[:int(size)]
        if (index := _INDEX.fullmatch(place)) and int(index[1]) < len(items):
            items[int(index[1])] = changed(items[int(index[1])], rest, True)
        return items

    return changed(values, override.path.split(".", _DEEPEST_PATH), False)


def with_ids(values: object, new_id: Callable[[str], str]) -> object:
    """Its references to other objects, as the file that instances it numbers them."""
    if isinstance(values, list):
        return [with_ids(item, new_id) for item in values]
    if isinstance(values, dict):
        return {key: new_id(str(item)) if key == "fileID" else with_ids(item, new_id)
                for key, item in values.items()}
    return values
