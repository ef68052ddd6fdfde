"""Finds the tables in a CSV file, however a spreadsheet or `cat` left it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from particlebench import columns
from particlebench.cli import InputError
from particlebench.files import decode

KNOWN_COLUMNS = {*columns.TEXT, *columns.COUNTS, *columns.REALS}
HEADER_HINT = re.compile("strategy|schema", re.IGNORECASE)


@dataclass
class Table:
    """A header and the rows below it."""

    path: Path
    delimiter: str
    header: list[str]
    rows: list[list[str]] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.line_numbers[row]}: {problem}")


def _decode(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError(f"{path} is a workbook or an archive; save it as CSV")
    text = decode(data)
    if "\0" in text:
        raise InputError(f"{path} is not text in one encoding; save it as UTF-8 CSV")
    # Each of several joined files may bring a byte order mark.
    return text.replace("\ufeff", "").rstrip("\x1a")


def _as_header(path: Path, line: str) -> Table | None:
    if not HEADER_HINT.search(line):
        return None
    for delimiter in ",;\t|":
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
        known = [name for name in names if name in KNOWN_COLUMNS]
        # A data row may hold words such as "malloc" or "count", but they are never most of it.
        if len(set(known)) >= 3 and 3 * len(known) > sum(map(bool, names)):
            return Table(path, delimiter, names)
    return None


def _find_headers(path: Path, lines: list[str]) -> Iterator[tuple[int, Table]]:
    """A line inside a quoted cell is none, whatever it says."""
    delimiter, number = "", 0
    while number < len(lines):
        length = 1
        if table := _as_header(path, lines[number]):
            delimiter = table.delimiter
            yield number, table
        elif delimiter and lines[number].count('"') % 2:
            rest = map(lines.__getitem__, range(number, len(lines)))
            reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True)
            next(reader)
            length = reader.line_num
        number += length


def _fill(table: Table, lines: list[str], lines_before: int) -> None:
    reader = csv.reader(lines, delimiter=table.delimiter, skipinitialspace=True)
    width = len(table.header)
    for row in reader:
        # Blank lines, and titles or notes in one cell.
        if not any(map(str.strip, row[1:])) and not (row and row[0].strip().isdigit()):
            continue
        table.line_numbers.append(lines_before + reader.line_num)
        if any(map(str.strip, row[width:])):
            raise table.error(-1, f"{len(row)} cells under {width} column names; "
                                  f"quote cells that contain {table.delimiter!r}")
        # Some writers drop empty cells at the end, but they still finish the line.
        if len(row) < width and not lines[reader.line_num - 1].endswith(("\n", "\r")):
            raise table.error(-1, f"the file is cut short, at cell {len(row)} of {width}")
        table.rows.append(row if len(row) == width else (row + [""] * width)[:width])


def read_tables(path: Path) -> list[Table]:
    """Returns a table for each header in the file."""
    text = _decode(path)
    if not text.strip():
        raise InputError(f"{path} is empty")
    if text.lstrip().startswith("{"):
        raise InputError(f"{path} is JSON; give the results.csv beside it")
    lines = list(io.StringIO(text, newline=""))
    try:
        headers = list(_find_headers(path, lines))
        ends = [number for number, _ in headers[1:]] + [len(lines)]
        for (start, table), end in zip(headers, ends):
            _fill(table, lines[start + 1:end], start + 1)
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV: {error}") from error
    if not headers:
        raise InputError(f"{path} has no header row with the columns "
                         + ", ".join(columns.REQUIRED))
    return [table for _, table in headers]
