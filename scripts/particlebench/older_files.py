"""The columns that the program decides, for rows that lack them.

They are missing from files of release 1.0, and no longer hold in a cell that was filtered, or put
together from several runs. These are 1.0's rules, and do not follow later changes to the program's.
"""

import math
from typing import Any

import pandas

from particlebench.labels import Row

TIE_MARGIN = 1.02


def title(row: Row) -> str:
    def amount(name: str, unit: str, usual: int = 0) -> str:
        return f"{row[name]:,.0f} {unit}" if row[name] > 0 and row[name] != usual else ""

    step = f"dt {row['dt']:g}" if row["dt"] > 0 else ""
    if len(step) > 11 and math.isclose(1 / row["dt"], round(1 / row["dt"]), rel_tol=1e-5):
        step = f"{1 / row['dt']:.0f} Hz"
    return ", ".join(filter(None, [
        row["workload"], amount("live", "live"), amount("count", "blocks"),
        amount("instances", "instances", 1), amount("particle_bytes", "bytes", 36),
        f"{row['kernel']} kernel" * (row["kernel"] not in ("", "euler")),
        "aged heap" * (row["heap"] == "aged"), "cold cache" * (row["cache"] == "cold"),
        "rendered" * (row["render"] == 1), amount("threads", "threads", 1), step,
        amount("loops", "loops"), f"seed {row['seed']:.0f}" * (0 <= row["seed"] != 2004)]))


def _ties_with_one(rows: pandas.DataFrame, name: str) -> Any:
    return (rows[name].between(1 / TIE_MARGIN, TIE_MARGIN, "neither")
            | ((rows[f"{name}_low"] <= 1) & (rows[f"{name}_high"] >= 1))).astype(float)


def add_row_columns(rows: pandas.DataFrame) -> None:
    """For a table with no `title` column."""
    rows["memory_bytes"] = rows["peak_resident_bytes"].where(
        rows["family"] == "malloc", rows["peak_bytes"] + rows["container_bytes"].fillna(0))
    rows["tied_with_baseline"] = _ties_with_one(rows, "ratio")
    rows["tied_with_first_build"] = _ties_with_one(rows, "build_ratio")


def _ties_first(rows: pandas.DataFrame) -> Any:
    best = rows.groupby("cell_id")[["speed", "speed_high"]].transform("first")
    return (rows["speed"] < best["speed"] * TIE_MARGIN) | (rows["speed_low"] <= best["speed_high"])


def choose_missing_winners(rows: pandas.DataFrame) -> None:
    able = rows[rows["eligible"]].sort_values(["cell_id", "speed"], kind="stable")
    able = able[able["winner"].fillna(2).groupby(able["cell_id"]).transform("sum") != 1]
    place = able.groupby("cell_id").cumcount()
    runner_up_ties = (_ties_first(able) & (place == 1)).groupby(able["cell_id"]).transform("any")
    yields = (place == 0) & (able["strategy"] == "soa-parallel") & runner_up_ties
    able = able.assign(place=place.mask(yields, 1.5)).sort_values(["cell_id", "place"])
    wins = ~able["cell_id"].duplicated()
    ties = _ties_first(able).groupby(able["cell_id"]).cummin().astype(bool) & ~wins
    rows.loc[able.index, "winner"] = wins.astype(float)
    # Since 1.2 a tie must be shown by a paired comparison, which the rows alone cannot give.
    unshown = able["settled"].notna()
    rows.loc[able.index, "tied_with_winner"] = (ties & ~unshown).astype(float)
    rows.loc[able.index, "unresolved_with_winner"] = (ties & unshown).astype(float)
