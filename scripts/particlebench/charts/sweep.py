"""A line for each strategy, over one numeric axis that a run swept."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, longest_runs, records, without
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import Row, figure, human_bytes, shortened

CACHES = {"L1": "l1d_bytes", "L2": "l2_bytes", "L3": "l3_bytes"}
MOST_NAMED = 10


@dataclass(frozen=True)
class Axis:
    column: str
    words: str
    label: str
    spell: Callable[[float], str] = figure


# By the flag that sweeps each.
AXES = {
    "dt": Axis("dt", "dt", "dt: the length of a frame, in seconds"),
    "loops": Axis("loops", "loops", "Loops: the frames that are timed"),
    "live": Axis("live", "live count", "Live particles in each emitter"),
    "count": Axis("count", "block count", "Blocks"),
    "size": Axis("particle_bytes", "particle size", "Particle size, in bytes"),
    "instances": Axis("instances", "emitters", "Copies of the effect"),
    "threads": Axis("threads", "threads", "Threads"),
    "paused": Axis("paused", "the share paused", "Emitters that are paused", "{:.0%}".format),
    "hidden": Axis("hidden", "the share hidden", "Emitters that are hidden", "{:.0%}".format),
}


def plan(axis: Axis, rows: pandas.DataFrame) -> Plan:
    drawable = rows["ns_each"].fillna(rows["ratio"]).notna() & rows[axis.column].notna()
    rows = rows[drawable.groupby(rows["cell_id"]).transform("any")]
    # Unless loops are given, each cell has a number of its own.
    return Plan(rows if axis.column == "loops" else longest_runs(rows),
                without(CELL, axis.column, "loops"), partial(draw, axis), [axis.column])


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


def _worth_naming(rows: pandas.DataFrame, y: str) -> list[str]:
    """The baseline and each cell's winner, then the best of each family, then the next best."""
    pace = (rows[y] / rows.groupby("cell_id")[y].transform("min")).groupby(rows["strategy"])
    fastest_first = rows.drop_duplicates("strategy").set_index("strategy").loc[
        pace.median().sort_values(kind="stable").index]
    first = rows.loc[(rows["winner"] == 1) | (rows["strategy"] == rows["baseline"]), "strategy"]
    names = [*first, *fastest_first.drop_duplicates("family").index, *fastest_first.index]
    return list(dict.fromkeys(names))[:MOST_NAMED]


def _draw_line(axes: Any, line: pandas.DataFrame, x: str, y: str) -> Any:
    look = first_row(line)
    # An interval is that of the ratio to the baseline, which has none itself.
    reach = [(line[y] * (line[f"speed_{end}"] / line["speed"] - 1)).abs().fillna(0)
             for end in ("low", "high")]
    axes.errorbar(line[x], line[y], reach, fmt="none", color=look["colour"], capsize=3, lw=0.9)
    lossy = line[line["status"] == "lossy"]
    axes.plot(lossy[x], lossy[y], "x", color="black", markersize=10, zorder=4)
    label = shortened(look["strategy"], 24) + " (× lossy)" * (not lossy.empty)
    return axes.plot(line[x], line[y], color=look["colour"], marker=look["marker"], label=label)[0]


def _set_ticks(axes: Any, axis: Axis, rows: pandas.DataFrame) -> None:
    x = axis.column
    if rows[x].min() > 0:
        style.log_axis(axes, "x", rows[x], axis.spell, most=10)
    points = rows.sort_values("status", key=lambda status: status != "ok").drop_duplicates(x)
    if len(points) <= 10:
        # The classic workload's dt decides how many are alive.
        axes.set_xticks(points[x], [
            axis.spell(row[x]) + f"\n{figure(row['objects_at_end'])} alive"
            * (x == "dt" and row["workload"] == "classic" and row["objects_at_end"] > 0)
            for row in records(points)])


def draw(axis: Axis, sweep: pandas.DataFrame, title: str) -> Figure:
    first = first_row(sweep)
    y = "ns_each" if sweep["ns_each"].notna().any() else "ratio"
    rows = sweep[sweep[y].notna()].sort_values(axis.column)
    named = _worth_naming(rows, y)
    note = "Lower is faster."
    if rows["ratio_low"].notna().any():
        kind = "95% intervals" if (rows["settled"] == 1).all() else "intervals, which may miss,"
        note += f" Whiskers: {kind} against {style.baseline_name(first)}."
    if len(named) < rows["strategy"].nunique():
        note += " Grey lines: the other strategies; --strategy chooses."
    limits = cache_limits(first) if axis.column == "live" else {}
    if limits:
        sizes = ", ".join(f"{name} {human_bytes(first[CACHES[name]])}" for name in limits)
        note += f" Dotted lines, where in range: the particles alone fill a cache ({sizes})."
    page = style.Page(f"Time against {axis.words}", title, note + style.untimed_note(sweep), 5.4)
    axes = page.axes(0.9, 0.15, 7.6, 4.5)
    style.log_axis(axes, "y", [*rows[y] * 1.03, *rows[y] / 1.03], most=10)
    lines = []
    for name, line in rows.groupby("strategy"):
        if name in named:
            lines.append((-line[y].iloc[-1], _draw_line(axes, line, axis.column, y)))
        else:
            axes.plot(line[axis.column], line[y], color="#d5d5d5", linewidth=0.7, zorder=1)
    _set_ticks(axes, axis, rows)
    _mark_caches(axes, limits)
    axes.grid(axis="y")
    axes.set(xlabel=axis.label, ylabel=f"ns per {style.work_unit(first)}" if y == "ns_each"
             else f"× {style.baseline_name(first)}")
    axes.legend(handles=[drawn for _, drawn in sorted(lines, key=itemgetter(0))],
                loc="center left", bbox_to_anchor=(1.01, 0.5))
    return page.figure
