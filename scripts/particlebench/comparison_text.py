"""Writes a comparison as plain text or Markdown."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from particlebench.change import NOT_COMPARABLE, Change
from particlebench.columns import TIMED_STATUSES
from particlebench.comparison import Comparison
from particlebench.labels import Row, cell_title, counted, figure, human_time, printable

HEADER = ["strategy", "old", "new", "change", "verdict"]


class PlainText:
    def heading(self, text: str, level: int) -> str:
        return printable(text) + ("\n" + "=" * min(len(text), 100) if level == 2 else "")

    def paragraph(self, text: str) -> str:
        return printable(text)

    def items(self, texts: Sequence[str]) -> str:
        return "\n".join(f"  {printable(text)}" for text in texts)

    def table(self, lines: Sequence[Sequence[str]]) -> str:
        lines = [list(map(printable, line)) for line in lines]
        widths = [max(map(len, column)) for column in zip(*lines)]
        return self.items([
            "  ".join(cell.rjust(width) if index else cell.ljust(width)
                      for index, (cell, width) in enumerate(zip(line, widths))).rstrip()
            for line in lines])


class Markdown(PlainText):
    def heading(self, text: str, level: int) -> str:
        return f"{'#' * level} {self.paragraph(text)}"

    def paragraph(self, text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~#$@]|:(?=//)", r"\\\g<0>", printable(text))

    def items(self, texts: Sequence[str]) -> str:
        return "\n".join(f"- {self.paragraph(text)}" for text in texts)

    def table(self, lines: Sequence[Sequence[str]]) -> str:
        cells = [[self.paragraph(cell) for cell in line] for line in lines]
        cells.insert(1, ["---", *["--:"] * (len(lines[0]) - 1)])
        return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def _value(row: Row, column: str) -> str:
    if row["status"] not in TIMED_STATUSES:
        return str(row["status"])
    text = "-"
    if not math.isnan(value := row[column]):
        text = human_time(value * 1e9) if column == "seconds" else f"{figure(value)}x"
    text = ("~" if row["settled"] == 0 else "") + text.replace("µ", "u")
    return text + (" (lossy)" if row["status"] == "lossy" else "")


def _percentage(change: Change) -> str:
    return "" if math.isnan(change.factor) else f"{change.factor - 1:+.1%}"


def regression_line(comparison: Comparison, change: Change) -> str:
    return (f"{change.new['strategy']} in {cell_title(change.new)} on {comparison.new_source}: "
            f"{change.verdict}, {_percentage(change) or change.new['status']}")


def _method(comparison: Comparison) -> str:
    where = "one machine" if comparison.same_machine else "different machines"
    ratios = [change for change in comparison.changes if change.column != "seconds"]
    if comparison.changes and not ratios:
        return f"Comparing times, from {where}."
    names = {change.old["baseline"] if change.column == "ratio" else "swap-vector"
             for change in ratios} - {""}
    what = f"ratios to {' or '.join(sorted(names)) or 'the baseline'}"
    if len(ratios) < len(comparison.changes):
        what = f"times where both runs settled, and otherwise {what}"
    return f"Comparing {what}, from {where}."


def _caveats(comparison: Comparison) -> Iterator[str]:
    doubts = {row["why_unsettled"] or "the host was busy" for change in comparison.changes
              for row in (change.old, change.new) if row["settled"] == 0}
    if doubts:
        yield f"~ Not settled: {'; '.join(sorted(doubts))}."
    if any(change.verdict == NOT_COMPARABLE for change in comparison.changes):
        yield "Not comparable: the work differs, as it does after a workload or model is edited."


def blocks(comparison: Comparison, form: PlainText) -> Iterator[str]:
    yield form.heading(f"{comparison.old_source} (old) against {comparison.new_source} (new)", 2)
    yield form.paragraph(_method(comparison))
    tables = defaultdict(list)
    for change in comparison.changes:
        tables[cell_title(change.new)].append([
            change.new["strategy"], _value(change.old, change.column),
            _value(change.new, change.column), _percentage(change), change.verdict])
    for title, lines in tables.items():
        yield form.heading(title, 3)
        yield form.table([HEADER, *lines])
    yield from map(form.paragraph, _caveats(comparison))
    for side, rows in (("old", comparison.only_old), ("new", comparison.only_new)):
        strategies = defaultdict(list)
        for row in rows:
            strategies[cell_title(row)].append(row["strategy"])
        if rows:
            yield form.heading(f"Only in the {side} file: {counted(len(rows), 'case')}", 3)
            yield form.items([f"{cell}: {', '.join(names)}" for cell, names in strategies.items()])
    tally = Counter("within their noise" if change.is_noise else change.verdict
                    for change in comparison.changes)
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in tally.most_common())
    yield form.paragraph(f"{counted(len(comparison.changes), 'case')} in both"
                         + (f": {counts}." if counts else "."))
