"""The columns that files of release 1.0 lack. These are 1.0's rules, and do not change."""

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
