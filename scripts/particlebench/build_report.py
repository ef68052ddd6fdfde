"""What a run with several builds shows: relative times, changed rankings and checksums."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from particlebench.work import is_fast_math

Row = dict[str, Any]


def _beats(one: Row, other: Row) -> bool:
    return bool(one["rank"] < other["best_rank"])


def _group(rows: Sequence[Row], key: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def _cell_names(rows: Sequence[Row]) -> dict[Any, str]:
    """Names each cell by the parts of its title that not all cells have."""
    titles = {row["cell"]: row["title"].split(", ") for row in rows}
    shared = set.intersection(*map(set, titles.values())) if len(titles) > 1 else set()
    return {cell: ", ".join([part for part in parts if part not in shared] or parts)
            for cell, parts in titles.items()}


def _percentage(row: Row) -> str:
    ratio = row["build_ratio"]
    if ratio != ratio:
        return "- " if row["seconds"] == row["seconds"] else f"{row['status']} "
    before = "*" * (row["status"] == "lossy") + "~" * (row["settled"] == 0)
    tied, unresolved = (row[f"{gap}_with_first_build"] == 1 for gap in ("tied", "unresolved"))
    after = "=" if tied else "?" if unresolved else ""
    return f"{before}{100 * ratio:.0f}%{after:1}"


def percentage_tables(rows: Sequence[Row]) -> Iterator[str]:
    cells = _cell_names(rows)
    first, *others = _group(rows, "build").items()
    for build, its_rows in others:
        table = [["", *(name + " " for name in cells.values())]]
        for strategy, cases in _group(its_rows, "strategy").items():
            table.append([strategy, *map(_percentage, cases)])
        widths = [max(map(len, column)) for column in zip(*table)]
        yield f"\n{build}, as a percentage of the time under {first[0]}"
        for name, *values in table:
            padded = (value.rjust(width) for value, width in zip(values, widths[1:]))
            yield "  ".join([name.ljust(widths[0]), *padded]).rstrip()
    if others:
        yield "\nUnder 100% is faster. = marks a tie, ? an unresolved gap, and * a lossy case."
        if doubts := sorted({row["why_unsettled"] for row in rows} - {""}):
            yield f"~ Not settled: {'; '.join(doubts)}."


def ranking_changes(rows: Sequence[Row]) -> Iterator[str]:
    """Pairs whose order is clear in one build and clearly the other way in another."""
    names = _cell_names(rows)
    found = False
    for cell, cell_rows in _group([row for row in rows if row["status"] == "ok"], "cell").items():
        builds = {
            build: {row["strategy"]: row for row in its_rows}
            for build, its_rows in _group(cell_rows, "build").items()
        }
        for one, other in combinations(_group(cell_rows, "strategy"), 2):
            both = {name: row for name, row in builds.items() if one in row and other in row}
            ahead = [name for name, row in both.items() if _beats(row[one], row[other])]
            behind = [name for name, row in both.items() if _beats(row[other], row[one])]
            if ahead and behind:
                if not found:
                    yield "\nThe ranking changes:"
                found = True
                yield (
                    f"  {names[cell]}: {one} beats {other} under {'; '.join(ahead)}, "
                    f"and loses under {'; '.join(behind)}"
                )
    if not found:
        yield "\nThe ranking does not change between the builds, ties and unresolved gaps aside."


def checksum_disagreements(rows: Sequence[Row]) -> list[str]:
    names = _cell_names(rows)
    exact = [row for row in rows if row["checksum"] and not is_fast_math(row)]
    return [
        f"{strategy} at {names[cell]}"
        for cell, cell_rows in _group(exact, "cell").items()
        for strategy, cases in _group(cell_rows, "strategy").items()
        if len({case["checksum"] for case in cases}) > 1
    ]
