"""Named values of an effect file, as editors in any locale save them."""

import re

from particlebench import labels
from particlebench.cli import InputError

LARGEST_NUMBER = 3.5e38  # the engines read 32-bit floats

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_GROUPED_BY_COMMAS = re.compile(r"[+-]?\d{1,3}(,\d{3})+\.\d+")
_GROUPED_BY_POINTS = re.compile(r"[+-]?\d{1,3}(\.\d{3})+,\d+")
_LONGEST_NUMBER = 100


def printable(text: str, longest: int = 60) -> str:
    return labels.escaped(text[:longest])


def line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def parse_number(text: str, what: str) -> float:
    digits = text.strip().replace("\N{MINUS SIGN}", "-")
    if _AMBIGUOUS.fullmatch(digits):
        raise InputError(f"{what} '{digits}' could hold a thousands separator or a decimal comma; "
                         "write plain digits with a decimal point")
    if _GROUPED_BY_COMMAS.fullmatch(digits):
        digits = digits.replace(",", "")
    elif _GROUPED_BY_POINTS.fullmatch(digits):
        digits = digits.replace(".", "")
    digits = digits.replace(",", ".")
    if len(digits) > _LONGEST_NUMBER or not _PLAIN.fullmatch(digits):
        raise InputError(f"{what} must be a number, not '{printable(text.strip())}'")
    if abs(float(digits)) > LARGEST_NUMBER:
        raise InputError(f"{what} '{digits}' is too large")
    return float(digits)


class Fields:
    """Keys match in any letter case. Only a value that is asked for is checked."""

    def __init__(self, where: str = "") -> None:
        self.where = where
        self._values: dict[str, set[str]] = {}

    def add(self, key: str, text: str) -> None:
        self._values.setdefault(key.strip().lower(), set()).add(text.strip())

    def __contains__(self, key: str) -> bool:
        return key.lower() in self._values

    def number(self, key: str, default: float | None = None) -> float:
        if default is not None and key not in self:
            return default
        numbers = {parse_number(text, self.where + key) for text in self._texts(key)}
        if len(numbers) > 1:
            raise self._conflict(key)
        return numbers.pop()

    def flag(self, key: str, default: bool | None = None) -> bool:
        if default is not None and key not in self:
            return default
        word, *others = {text.lower() for text in self._texts(key)}
        if others:
            raise self._conflict(key)
        if word not in ("true", "false"):
            raise InputError(f"{self.where}{key} must be true or false, not '{printable(word)}'")
        return word == "true"

    def text(self, key: str, default: str) -> str:
        text, *others = self._texts(key) if key in self else [default]
        if others:
            raise self._conflict(key)
        return text

    def _texts(self, key: str) -> set[str]:
        if key not in self:
            raise InputError(f"{self.where}{key} is missing; is the file truncated?")
        return self._values[key.lower()]

    def _conflict(self, key: str) -> InputError:
        return InputError(f"{self.where}{key} appears twice, with different values")
