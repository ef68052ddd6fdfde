"""Sorts result rows into sources (a build on a machine) and cells, and finds winners."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas

from particlebench import columns
from particlebench.labels import Row, printable

SOURCE = ["machine", "compiler", "build", "label", "flags"]
CELL = ["source", *columns.AXES, "seed", "baseline", "needs", "memory_budget"]
TIE_MARGIN = 1.02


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


def _source_names(rows: pandas.DataFrame) -> Any:
    keys = SOURCE
    case = [*SOURCE, *without(CELL, "source"), "strategy"]
    # Shards from like machines belong together; the same case from two of them does not.
    if rows["host"].nunique() > 1 and \
            rows.duplicated(case).sum() > rows.duplicated([*case, "host"]).sum():
        keys = [*SOURCE, "host"]
    ids = group_ids(rows, keys)
    sources = rows.loc[~ids.duplicated(), keys]
    brief = without(keys, "flags")
    names = [" / ".join(filter(None, (source[key] for key in (keys if alike else brief))))
             for source, alike in zip(records(sources), sources.duplicated(brief, keep=False))]
    return ids.map(dict(enumerate(printable(name) or "unnamed machine" for name in names)))


def prepare(results: pandas.DataFrame) -> pandas.DataFrame:
    """Keeps the last row of each case, blanks the times of failures, and adds derived columns."""
    rows = results.assign(source=_source_names(results))
    rows["cell_id"] = group_ids(rows, CELL)
    rows = rows.drop_duplicates(["cell_id", "strategy"], keep="last").copy()
    times = without(columns.REALS, "dt", "bytes_per_live", "upstream_share")
    # A time of 0 is below the timer's resolution, and says nothing about speed.
    sound = rows["status"].isin(columns.TIMED_STATUSES) & (rows["seconds"] > 0)
    for name in times:
        rows[name] = rows[name].where(sound & (rows[name] > 0))
    rows["timed"] = sound
    rows["ns_each"] = rows["ns_per_update"].fillna(rows["ns_per_op"])
    rows["eligible"] = sound & (rows["status"] == "ok") & (rows["qualifies"] != 0)
    # malloc's own share shows only in the resident size.
    rows["memory_bytes"] = rows["peak_resident_bytes"].where(
        rows["family"] == "malloc", rows["peak_bytes"] + rows["container_bytes"].fillna(0))
    # If the baseline failed, a cell has only plain times.
    rows["relative"] = (rows["ratio"].notna() | ~sound).groupby(rows["cell_id"]).transform("all")
    rows["speed"] = rows["ratio"].where(rows["relative"], rows["seconds"])
    for end in ("low", "high"):
        rows[f"speed_{end}"] = rows[f"ratio_{end}"].where(rows["relative"]).fillna(rows["speed"])
    return rows


def longest_runs(rows: pandas.DataFrame, keys: Sequence[str] = tuple(CELL)) -> pandas.DataFrame:
    """Of cells that differ only in their loops, the longest speaks for all."""
    loops = rows["loops"].fillna(0)
    return rows[loops == loops.groupby(group_ids(rows, without(keys, "loops"))).transform("max")]


def _ties_first(rows: pandas.DataFrame) -> Any:
    best = rows.groupby("cell_id")[["speed", "speed_high"]].transform("first")
    return (rows["speed"] < best["speed"] * TIE_MARGIN) | (rows["speed_low"] <= best["speed_high"])


def leaders(rows: pandas.DataFrame) -> pandas.DataFrame:
    """Each cell's fastest eligible row, followed by those tied with it by the program's rule."""
    able = rows[rows["eligible"]].sort_values(["cell_id", "speed"], kind="stable")
    # Threads are a cost to a game, so soa-parallel must win outright to lead.
    place = able.groupby("cell_id").cumcount()
    runner_up_ties = (_ties_first(able) & (place == 1)).groupby(able["cell_id"]).transform("any")
    yields = (place == 0) & (able["strategy"] == "soa-parallel") & runner_up_ties
    able = able.assign(place=place.mask(yields, 1.5)).sort_values(["cell_id", "place"])
    return able[_ties_first(able).groupby(able["cell_id"]).cummin().astype(bool)]
