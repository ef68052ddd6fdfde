"""The report's tables, as plain values."""

from typing import Any

import pandas

from particlebench.cases import records
from particlebench.columns import TIMED_STATUSES
from particlebench.labels import Row, cell_title, human_bytes, printable

UNTIMED_HEADER = ["Case", "Strategy", "Status", "Note"]
MOST_ROWS = 200
MACHINE_DETAILS = {"machine": "Machine", "host": "Host", "os": "OS", "compiler": "Compiler",
                   "flags": "Flags", "simd": "SIMD", "build": "Build", "label": "Label",
                   "core_kind": "Cores used", "version": "particlebench"}
CACHES = {"l1d_bytes": "L1 data cache", "l2_bytes": "L2 cache", "l3_bytes": "L3 cache"}
TABLE_COLUMNS = {
    "source": "Source", "case": "Case", "strategy": "Strategy", "family": "Family",
    "status": "Status", "won": "Winner", "ratio": "Ratio", "ratio_low": "Low", "ratio_high": "High",
    "why_unsettled": "Not settled",
    "ns_each": "ns per update or operation", "seconds": "Seconds",
    "frame_p99_ns": "p99 frame (ns)", "memory_bytes": "Peak bytes", "keeps": "Keeps"}


def _case(row: Row, with_source: bool) -> str:
    return cell_title(row) + (f"\n{row['source']}" if with_source else "")


def untimed(rows: pandas.DataFrame) -> tuple[list[list[str]], int]:
    """The first failed or skipped cases, failures first, and their number."""
    found = rows[~rows["status"].isin(TIMED_STATUSES)]
    found = found.sort_values("status", key=lambda status: status == "skipped", kind="stable")
    several = rows["source"].nunique() > 1
    return [[_case(row, several), row["strategy"], row["status"], row["note"]]
            for row in records(found.head(MOST_ROWS))], len(found)


def machines(rows: pandas.DataFrame) -> dict[str, list[list[str]]]:
    details = {}
    for source, own in rows.groupby("source", sort=False):
        lines = [[title, "; ".join(filter(None, own[name].unique()))]
                 for name, title in MACHINE_DETAILS.items()]
        lines += [[title, human_bytes(own[name].max())] for name, title in CACHES.items()]
        if (noise := (own["noise_floor"] - 1).abs().max()) >= 0:
            lines.append(["Noise", f"the baseline differed from itself by up to {noise:.1%}"])
        details[str(source)] = [line for line in lines if line[1]]
    return details


def all_results(rows: pandas.DataFrame) -> dict[str, Any]:
    """What table.js shows."""
    titles = {row["cell_id"]: cell_title(row) for row in records(rows.drop_duplicates("cell_id"))}
    won = (rows["winner"] == 1).map({True: "winner", False: ""})
    table = rows.assign(case=rows["cell_id"].map(titles), won=won)[list(TABLE_COLUMNS)]
    for name in ("strategy", "family", "why_unsettled", "keeps"):
        table[name] = table[name].map(printable)
    if rows["source"].nunique() == 1:
        table = table.drop(columns="source")
    return {
        "columns": [{"title": TABLE_COLUMNS[name], "numeric": table[name].dtype.kind == "f"}
                    for name in table.columns],
        "rows": table.astype(object).where(table.notna(), None).to_numpy().tolist()}
