"""Sorts result rows into sources (a run of a build on a machine) and cells."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas

from particlebench import columns, older_files
from particlebench.labels import Row, counted, printable

SOURCE = ["machine", "compiler", "build", "label", "flags"]
CELL = ["source", *columns.AXES, "seed", "baseline", "needs", "memory_budget"]


def group_ids(rows: pandas.DataFrame, keys: Sequence[str]) -> Any:
    """Numbers the groups in order of appearance. An empty value is a key like any other."""
    codes = pandas.DataFrame({key: pandas.factorize(rows[key])[0] for key in keys},
                             index=rows.index)
    return codes.groupby(list(keys), sort=False).ngroup()


def without(keys: Sequence[str], *unwanted: str) -> list[str]:
    return [key for key in keys if key not in unwanted]


def first_row(rows: pandas.DataFrame) -> Row:
    return dict(rows.iloc[0])


def records(rows: pandas.DataFrame) -> Iterator[Row]:
    for values in rows.itertuples(index=False, name=None):
        yield dict(zip(rows.columns, values))


def run_names(runs: Sequence[Sequence[Path]]) -> list[str]:
    """Names each run, given as its files, by as much of their path as tells it from the others."""
    def place(file: Path) -> Path:
        path = Path(os.path.abspath(file))
        return path.parent if path.name == "results.csv" else path

    places = [list(map(place, files)) for files in runs]
    paths = [Path(os.path.commonpath(own)) for own in places]
    if len(set(paths)) < len(paths):
        paths = [own[0] for own in places]
    for depth in range(1, max(len(path.parts) for path in paths) + 1):
        names = [printable("/".join(path.parts[-depth:])) for path in paths]
        if len(set(names)) == len(names):
            return names
    return [f"{path.name} ({number})" for number, path in enumerate(paths, 1)]


def _runs(rows: pandas.DataFrame) -> Any:
    """Files that hold the same case are separate runs. Shards never do."""
    runs: list[tuple[list[str], set[int]]] = []
    cases = group_ids(rows, [*columns.AXES, "strategy"])
    for file, own in cases.groupby(rows["file"], sort=False):
        run = next((run for run in runs if run[1].isdisjoint(own)), None)
        if run is None:
            runs.append(([], set()))
            run = runs[-1]
        run[0].append(file)
        run[1].update(own)
    names = run_names([list(map(Path, files)) for files, _ in runs]) if len(runs) > 1 else [""]
    return rows["file"].map({file: name for (files, _), name in zip(runs, names) for file in files})


def _with_sources(rows: pandas.DataFrame) -> pandas.DataFrame:
    """Adds `source`, which says all about it, and `name`, which only tells it from the others."""
    rows = rows.assign(run=_runs(rows))
    keys = ["run", *SOURCE]
    case = [*keys, *without(CELL, "source"), "strategy"]
    # Shards from like machines belong together; the same case from two of them does not.
    if rows["host"].nunique() > 1 and \
            rows.duplicated(case).sum() > rows.duplicated([*case, "host"]).sum():
        keys.append("host")
    ids = group_ids(rows, keys)
    sources = rows.loc[~ids.duplicated(), keys]
    brief = without(keys, "flags")
    telling: list[str] = []
    for key in ("run", "build", "label", "machine", "compiler", "host", "flags"):
        kinds = len(sources.drop_duplicates(telling)) if telling else 1
        if key in keys and len(sources.drop_duplicates([*telling, key])) > kinds:
            telling.append(key)

    def words(source: Row, chosen: Sequence[str]) -> str:
        return printable(" / ".join(filter(None, (source[key] for key in chosen))))

    full = [words(source, keys if alike else brief) or "unnamed machine"
            for source, alike in zip(records(sources), sources.duplicated(brief, keep=False))]
    names = [words(source, telling) or whole for source, whole in zip(records(sources), full)]
    return rows.assign(source=ids.map(dict(enumerate(full))), name=ids.map(dict(enumerate(names))))


def prepare(results: pandas.DataFrame) -> pandas.DataFrame:
    """Keeps the last row of each case, blanks the times of failures, and adds derived columns."""
    rows = _with_sources(results)
    rows["cell_id"] = group_ids(rows, CELL)
    rows = rows.drop_duplicates(["cell_id", "strategy"], keep="last").copy()
    times = without(columns.REALS, "dt", "bytes_per_live", "upstream_share", "quiet_share",
                    "births_share", "draw_share", "paused", "hidden")
    # A time of 0 is below the timer's resolution, and says nothing about speed.
    sound = rows["status"].isin(columns.TIMED_STATUSES) & (rows["seconds"] > 0)
    for name in times:
        rows[name] = rows[name].where(sound & (rows[name] > 0))
    rows["timed"] = sound
    # Line charts have their own copy, which --y ratio empties.
    rows["ns_each"] = rows["line_ns"] = rows["ns_per_update"].fillna(rows["ns_per_op"])
    rows["eligible"] = sound & (rows["status"] == "ok") & (rows["qualifies"] != 0)
    untitled = rows[rows["title"] == ""].drop_duplicates("cell_id")
    titles = {row["cell_id"]: older_files.title(row) for row in records(untitled)}
    rows["title"] = rows["title"].mask(rows["title"] == "", rows["cell_id"].map(titles))
    # If the baseline failed, a cell has only plain times.
    rows["relative"] = (rows["ratio"].notna() | ~sound).groupby(rows["cell_id"]).transform("all")
    rows["speed"] = rows["ratio"].where(rows["relative"], rows["seconds"])
    for end in ("low", "high"):
        rows[f"speed_{end}"] = rows[f"ratio_{end}"].where(rows["relative"]).fillna(rows["speed"])
    _mark_fastest_where_no_winner(rows)
    return rows


def _mark_fastest_where_no_winner(rows: pandas.DataFrame) -> None:
    """Only the program chooses winners. A cell lacks its one if it is from release 1.0, or was
    filtered or merged. It then shows its fastest row, and no tie but those of a shared rank."""
    able = rows[rows["eligible"]].sort_values(["cell_id", "speed"], kind="stable")
    able = able[able["winner"].fillna(2).groupby(able["cell_id"]).transform("sum") != 1]
    fastest = ~able["cell_id"].duplicated()
    by_cell = able.groupby("cell_id")["rank"]
    one_run = able["winner"].fillna(0).groupby(able["cell_id"]).transform("sum") == 0
    rows.loc[able.index, "winner"] = fastest.astype(float)
    rows.loc[able.index, "tied_with_winner"] = (
        one_run & ~fastest & (able["rank"] == by_cell.transform("first"))).astype(float)
    rows.loc[able.index, "unresolved_with_winner"] = 0.0


def longest_runs(rows: pandas.DataFrame, keys: Sequence[str] = tuple(CELL)) -> pandas.DataFrame:
    """Of cells that differ only in their loops, the longest speaks for all."""
    loops = rows["loops"].fillna(0)
    return rows[loops == loops.groupby(group_ids(rows, without(keys, "loops"))).transform("max")]


def doubts(rows: pandas.DataFrame) -> str:
    """A sentence for any table or chart of rows that have not all settled."""
    unsettled = rows[rows["timed"] & (rows["settled"] == 0)]
    reasons = "; ".join(sorted(set(unsettled["why_unsettled"].replace("", "the host was busy"))))
    share = f"{len(unsettled):,} of {counted(int(rows['timed'].sum()), 'case')}"
    return printable(f"Not settled ({share}): {reasons}.") if reasons else ""


def leaders(rows: pandas.DataFrame) -> pandas.DataFrame:
    """Each cell's winner, followed by those tied with it."""
    best = rows[rows["eligible"] & ((rows["winner"] == 1) | (rows["tied_with_winner"] == 1))]
    return best.sort_values(["cell_id", "tied_with_winner", "speed"], kind="stable")
