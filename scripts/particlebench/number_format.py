"""Reads numbers with either decimal mark, and refuses those that could mean two things."""

import math
import re
from collections.abc import Iterable

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
GROUPED_OR_DECIMAL = re.compile(r"\+?[1-9]\d{0,2}[.,]\d{3}")


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group} '’\u00a0\u202f]\d{{2,3}})*" \
            rf"[{group} '’\u00a0\u202f]\d{{3}})"
    return re.compile(rf"\+?(?=[{mark}]?\d){whole}(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?")


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
NOT_DIGITS = {".": re.compile(r"[^\d.eE+-]"), ",": re.compile(r"[^\d,eE+-]")}


def decimal_marks(values: Iterable[str]) -> set[str]:
    """The marks that some value can only be using as its decimal mark."""
    found: set[str] = set()
    for value in values:
        for mark, other in ((".", ","), (",", ".")):
            if (mark in value and mark not in found and PATTERNS[mark].fullmatch(value)
                    and not PATTERNS[other].fullmatch(value)):
                found.add(mark)
    return found


def parse_number(text: str, marks: set[str]) -> float:
    """`marks` are the decimal marks that the rest of the table uses. Raises ValueError."""
    if text.lower() in MISSING:
        return math.nan
    if GROUPED_OR_DECIMAL.fullmatch(text):
        if len(marks) != 1:
            raise ValueError(f"could be {text.replace(',', '.')} or {re.sub('[.,]', '', text)}; "
                             "save the file with one decimal mark and no thousands separators")
        candidates = "".join(marks)
    else:
        candidates = ".,"
    for mark in candidates:
        if PATTERNS[mark].fullmatch(text):
            number = float(NOT_DIGITS[mark].sub("", text).replace(",", "."))
            if math.isfinite(number):
                return number
    raise ValueError("is not a number of 0 or more")
