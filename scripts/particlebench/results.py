"""The one reader of result files."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy
import pandas

from particlebench import columns, older_files
from particlebench.cli import InputError
from particlebench.csv_tables import KNOWN_COLUMNS, Table, read_tables
from particlebench.labels import Row, human_bytes
from particlebench.number_format import decimal_marks, parse_number

KEYWORD_COLUMNS = {"status", "command", "family", "kernel", "heap", "cache", "model"}
# A spreadsheet keeps fewer digits of 1/60 than the program writes, and dt identifies a cell.
DT_DIGITS = 7
LARGEST = 1e30


class _Column:
    """Holds each distinct cell once, because most columns have only a few."""

    def __init__(self, table: Table, name: str, cells: Any) -> None:
        self.table = table
        self.name = name
        self.codes, distinct = pandas.factorize(cells)
        self.values: list[str] = [value.strip() for value in distinct]

    def error(self, index: int, problem: str) -> InputError:
        row = int(numpy.argmax(self.codes == index))
        return self.table.error(row, f"{self.name} {self.values[index][:40]!r} {problem}")

    def numbers(self, marks: set[str]) -> Any:
        numbers = numpy.empty(len(self.values))
        whole = self.name in columns.COUNTS
        for index, value in enumerate(self.values):
            try:
                number = parse_number(value.removeprefix("'"), marks)
            except ValueError as error:
                raise self.error(index, str(error)) from error
            if number > LARGEST or 0 < number < 1 / LARGEST:
                raise self.error(index, "is beyond anything that could have been measured")
            if whole and number % 1 > 0:
                raise self.error(index, "is not a whole number")
            numbers[index] = float(f"{number:.{DT_DIGITS}g}") if self.name == "dt" else number
        return numbers[self.codes]

    def texts(self) -> Any:
        texts = [value.removeprefix("'") for value in self.values]
        if self.name in KEYWORD_COLUMNS:
            texts = [text.lower() for text in texts]
        for index, text in enumerate(texts):
            if self.name == "status" and text not in columns.STATUSES:
                raise self.error(index, "is not one of " + ", ".join(columns.STATUSES))
            if self.name == "command" and text not in ("run", "alloc", ""):
                raise self.error(index, "is not run or alloc")
            if self.name == "strategy" and not text:
                raise self.error(index, "is empty")
        return numpy.array(texts, dtype=object)[self.codes]


def _known_columns(table: Table) -> dict[str, _Column]:
    cells = numpy.array(table.rows, dtype=object)
    found = {}
    for index, name in enumerate(table.header):
        if name in found:
            raise InputError(f"{table.path} has two columns named {name}")
        if name in KNOWN_COLUMNS:
            found[name] = _Column(table, name, cells[:, index])
    return found


def _to_frame(table: Table) -> pandas.DataFrame:
    found = _known_columns(table)
    marks = decimal_marks(chain.from_iterable(
        column.values for name, column in found.items() if name not in columns.TEXT))
    if not marks and table.delimiter == ",":
        marks = {"."}
    # A newer schema may have renamed columns, so it is the more useful complaint.
    if "schema" in found and (newer := [schema for schema in found["schema"].numbers(marks)
                                        if schema > columns.SCHEMA]):
        raise InputError(f"{table.path} has schema {max(newer):g}, but these scripts read schema "
                         f"{columns.SCHEMA}; update particlebench")
    if missing := [name for name in columns.REQUIRED if name not in found]:
        raise InputError(f"{table.path} lacks the column{'s' * (len(missing) > 1)} "
                         + ", ".join(missing))
    frame = pandas.DataFrame({
        **{name: found[name].texts() if name in found else "" for name in columns.TEXT},
        **{name: found[name].numbers(marks) if name in found else numpy.nan
           for name in columns.COUNTS + columns.REALS}})
    unnamed = frame["command"] == ""
    frame.loc[unnamed, "command"] = numpy.where(frame["dt"][unnamed].isna(), "alloc", "run")
    if (no_dt := (frame["command"] == "run") & frame["dt"].isna()).any():
        raise table.error(int(no_dt.argmax()), "dt is empty, and a row of `run` needs one")
    for name, default in columns.RUN_DEFAULTS.items():
        if name not in found:
            frame.loc[frame["command"] == "run", name] = default
    if "alignment" not in found:
        frame.loc[frame["command"] == "alloc", "alignment"] = 8
    frame["threads"] = frame["threads"].fillna(1)
    # Before 1.2, the lists on game allocators had those allocators' family.
    lists = (frame["command"] == "run") & (frame["family"] == "game")
    frame.loc[lists, "family"] = "allocator-list"
    if "title" not in found:
        older_files.add_row_columns(frame)
    return frame


def tell_machines_apart(frames: Sequence[pandas.DataFrame]) -> list[pandas.DataFrame]:
    """A virtual machine may give unlike CPUs one name. Those get their caches' sizes too."""
    caches = ["l1d_bytes", "l2_bytes", "l3_bytes"]
    kinds = pandas.concat([rows[["machine", *caches]] for rows in frames]).drop_duplicates()
    kinds = kinds.dropna(subset=caches, how="all")
    alike = set(kinds.loc[kinds.duplicated("machine"), "machine"])

    def name(row: Row) -> str:
        sizes = " + ".join(filter(None, (human_bytes(row[cache]) for cache in caches)))
        return f"{row['machine']} ({sizes} caches)" if row["machine"] in alike and sizes \
            else str(row["machine"])

    return [rows.assign(machine=list(map(name, rows[["machine", *caches]].to_dict("records"))))
            if alike else rows for rows in frames]


def read_results(paths: Sequence[Path]) -> pandas.DataFrame:
    """Returns the files' rows in order, with every column of the schema, and their `file`.

    Numbers are floats, NaN when empty, and text is "" when empty. A folder stands for its
    results.csv. Raises InputError.
    """
    frames = []
    for given in paths:
        path = given / "results.csv" if given.is_dir() else given
        # A shard that got no cell has a header alone, which is no reason to refuse the others.
        frames += [_to_frame(table).assign(file=str(path))
                   for table in read_tables(path) if table.rows]
    if not frames:
        raise InputError(f"{paths[0]} has a header but no results" if paths
                         else "no result file was given")
    return pandas.concat(tell_machines_apart(frames), ignore_index=True)
