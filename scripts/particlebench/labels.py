"""Words for cells, amounts and file names."""

import math
import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

Row = Mapping[str, Any]


def escaped(text: str) -> str:
    """Escapes what a terminal or a page would act on, such as a direction override."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def printable(text: str) -> str:
    """The same, as one line."""
    return text if text.isprintable() else escaped(re.sub(r"\s", " ", text))


def show(text: str) -> None:
    """Prints it, even if it has letters that the terminal's encoding lacks."""
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def shortened(text: str, width: int = 36) -> str:
    """Keeps both ends, since names often differ only in a suffix."""
    text = printable(text)
    return text if len(text) <= width else f"{text[:width - 13]}…{text[-12:]}"


def slug(text: str) -> str:
    plain = re.sub(r"(?<=\d),(?=\d)", "", text.lower())
    return re.sub(r"[\W_]+", "-", plain).encode()[:48].decode(errors="ignore").strip("-")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(value: float) -> str:
    """Three significant digits, without an exponent for large values."""
    if math.isnan(value):
        return ""
    return f"{value:,.0f}" if value >= 999.5 else f"{value:.3g}"


def _scaled(value: float, step: int, units: list[str]) -> str:
    if math.isnan(value):
        return ""
    while value >= step and len(units) > 1:
        value, units = value / step, units[1:]
    return f"{figure(value)} {units[0]}"


def human_bytes(count: float) -> str:
    return _scaled(count, 1024, ["B", "KiB", "MiB", "GiB"])


def human_time(nanoseconds: float) -> str:
    return _scaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"])


def speed_words(ratio: float) -> str:
    """As the answer says it."""
    if not ratio > 0 or ratio == 1:
        return ""
    return f"{figure(1 / ratio)}x as fast" if ratio < 1 else f"{figure(ratio)}x the time"


def strategy_words(name: str) -> str:
    return "your code" if name == "current" else shortened(name)


def cell_title(row: Row) -> str:
    title = row["title"].replace(row["workload"], shortened(row["workload"]), 1)
    return ("alloc " if row["command"] == "alloc" else "") + printable(title)


def shared_title(titles: Iterable[str]) -> str:
    """What the titles of a sweep's cells have in common."""
    first, *others = [title.split(", ") for title in titles]
    return ", ".join(part for part in first if all(part in other for other in others))


def conditions(row: Row) -> str:
    """What --needs and --memory-budget asked of the winner."""
    parts = [f"keeps {' and '.join(row['needs'].split())}"] if row["needs"] else []
    if row["memory_budget"] > 0:
        parts.append(f"fits in {human_bytes(row['memory_budget'])}")
    return printable(" and ".join(parts))
