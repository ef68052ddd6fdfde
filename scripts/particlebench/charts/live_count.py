"""Time against the live count, with the points where the particles outgrow each cache."""

from typing import Any

import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, leaders, longest_runs, without
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import Row, human_bytes, shortened

CACHES = {"L1": "l1d_bytes", "L2": "l2_bytes", "L3": "l3_bytes"}
LINE_COLOURS = ["#E69F00", "#0072B2", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#332288"]
MARKERS = "osD^vP*"


def with_population(rows: pandas.DataFrame) -> pandas.DataFrame:
    """Adds `population`, and `fixed_dt`, which is empty where dt is what sets the population."""
    asked = rows["live"].fillna(rows["count"])
    seen = rows["peak_live"].fillna(rows["objects_at_end"]).where(rows["status"] == "ok")
    seen = seen.groupby(rows["cell_id"]).transform("max") / rows["instances"].fillna(1)
    rows = rows.assign(population=asked.fillna(seen), fixed_dt=rows["dt"].where(asked.notna()))
    return longest_runs(rows[rows["population"] > 0])


SWEEP = [*without(CELL, "live", "count", "dt", "loops"), "fixed_dt"]


def plan(rows: pandas.DataFrame) -> Plan:
    rows = with_population(rows)
    drawable = rows["ns_each"].fillna(rows["ratio"]).notna()
    return Plan(rows[drawable.groupby(rows["cell_id"]).transform("any")], SWEEP, draw,
                ["population"])


def cache_limits(row: Row) -> dict[str, float]:
    """The live count whose particles alone fill each cache."""
    return {name: row[column] / (row["particle_bytes"] * row["instances"])
            for name, column in CACHES.items()
            if row[column] > 0 and row["particle_bytes"] * row["instances"] > 0}


def _mark_caches(axes: Any, limits: dict[str, float]) -> None:
    low, high = axes.get_xlim()
    for name, limit in limits.items():
        if low < limit < high:
            axes.axvline(limit, color="#555555", linewidth=0.8, linestyle=":")
            axes.text(limit, 0.99, f"{name} ", transform=axes.get_xaxis_transform(), ha="right",
                      va="top", size=8, color="#555555")


def _brief(count: float) -> str:
    return f"{count / 1e6:g}M" if count >= 1e6 else f"{count / 1e3:g}k" if count >= 1e3 \
        else f"{count:g}"


def _worth_naming(rows: pandas.DataFrame, y: str) -> list[str]:
    """Each cell's winner, then the best of each family, then the next best."""
    sound = rows[(rows["status"] == "ok") & (rows["strategy"] != rows["baseline"])]
    pace = (sound[y] / sound.groupby("cell_id")[y].transform("min")).groupby(sound["strategy"])
    fastest_first = sound.drop_duplicates("strategy").set_index("strategy").loc[
        pace.median().sort_values(kind="stable").index]
    winners = leaders(sound).query("winner == 1")["strategy"]
    names = [*winners, *fastest_first.drop_duplicates("family").index, *fastest_first.index]
    return list(dict.fromkeys(names))[:len(LINE_COLOURS)]


def draw(sweep: pandas.DataFrame, title: str) -> Figure:
    first = first_row(sweep)
    y = "ns_each" if sweep["ns_each"].notna().any() else "ratio"
    rows = sweep[sweep[y].notna()].sort_values("population")
    limits = cache_limits(first)
    note = "Named: the winners and the best of each family. Grey lines: all the other strategies."
    if limits:
        sizes = ", ".join(f"{name} {human_bytes(first[CACHES[name]])}" for name in limits)
        note += f" Dotted lines, where in range: the particles alone fill a cache ({sizes})."
    page = style.Page("Time against live count", title, note + style.untimed_note(sweep), 5.2)
    axes = page.axes(0.9, 0.15, 7.6, 4.5)
    style.log_axis(axes, "x", rows["population"], _brief, most=10)
    style.log_axis(axes, "y", rows[y], most=10)
    looks = {name: {"color": colour, "marker": marker}
             for name, colour, marker in zip(_worth_naming(rows, y), LINE_COLOURS, MARKERS)}
    looks[first["baseline"]] = {"color": "black", "marker": "."}
    named = []
    for name, line in rows[rows["status"] != "lossy"].groupby("strategy"):
        if name in looks:
            (drawn,) = axes.plot(line["population"], line[y], label=shortened(name, 26),
                                 **looks[name])
            named.append((float(line[y].iloc[-1]), drawn))
        else:
            axes.plot(line["population"], line[y], color="#d5d5d5", linewidth=0.7, zorder=1)
    _mark_caches(axes, limits)
    axes.set(xlabel="Live blocks" if first["command"] == "alloc" else "Live particles",
             ylabel=f"ns per {style.work_unit(first)}" if y == "ns_each"
             else f"× {style.baseline_name(first)}")
    axes.legend(handles=[drawn for _, drawn in sorted(named, key=lambda pair: -pair[0])],
                loc="center left", bbox_to_anchor=(1.01, 0.5))
    return page.figure
