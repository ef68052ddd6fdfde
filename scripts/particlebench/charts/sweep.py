"""A line for each strategy, over one numeric axis that a run swept."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import Any

import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, group_ids, longest_runs, without
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import Row, figure, human_bytes, shortened, strategy_words

CACHES = {"L1": "l1d_bytes", "L2": "l2_bytes", "L3": "l3_bytes"}
MOST_NAMED = 10
MOST_PANELS = 8
# The first line is solid, and it shows through the gaps of any that lie on it.
DASHES = [(5, 3), (1, 2), (8, 3, 1, 3), (3, 5)]


@dataclass(frozen=True)
class Axis:
    column: str
    words: str
    label: str
    spell: Callable[[float], str] = figure


# By the flag that sweeps each.
AXES = {"dt": Axis("dt", "dt", "dt: the length of a frame, in seconds"),
        "loops": Axis("loops", "loops", "Loops: the frames that are timed"),
        "live": Axis("live", "live count", "Live particles in each emitter"),
        "count": Axis("count", "block count", "Blocks"),
        "size": Axis("particle_bytes", "particle size", "Particle size, in bytes"),
        "instances": Axis("instances", "emitters", "Copies of the effect"),
        "threads": Axis("threads", "threads", "Threads"),
        "paused": Axis("paused", "the share paused", "Emitters that are paused", "{:.0%}".format),
        "hidden": Axis("hidden", "the share hidden", "Emitters that are hidden", "{:.0%}".format)}


def _varies(rows: pandas.DataFrame, keys: list[str], column: str) -> Any:
    return rows[column].groupby(group_ids(rows, keys)).transform("nunique") > 1


def plan(axis: Axis, rows: pandas.DataFrame) -> Plan:
    drawable = rows["line_ns"].fillna(rows["ratio"]).notna() & rows[axis.column].notna()
    rows = rows[drawable.groupby(rows["cell_id"]).transform("any")]
    keys = without(CELL, axis.column)
    # Unless loops are given, each cell has a number of its own, and the longest run stands for all.
    if axis.column != "loops":
        own_chart = _varies(rows, keys, "dt") & (axis.column == "dt")
        rows = rows.assign(given_loops=rows["loops"].where(own_chart))
        rows = rows[own_chart | rows.index.isin(longest_runs(rows).index)]
        keys = [*without(keys, "loops"), "given_loops"]
    return Plan(rows[_varies(rows, keys, axis.column)], without(keys, "source", "seed"),
                partial(draw, axis))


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


def _draw_line(axes: Any, line: pandas.DataFrame, x: str, y: str, dashes: Any) -> Any:
    look = first_row(line)
    # An interval is that of the ratio to the baseline, which has none itself.
    reach = [(line[y] * (line[f"speed_{end}"] / line["speed"] - 1)).abs().fillna(0)
             for end in ("low", "high")]
    axes.errorbar(line[x], line[y], reach, fmt="none", color=look["colour"], capsize=3, lw=0.9)
    lossy = line[line["status"] == "lossy"]
    axes.plot(lossy[x], lossy[y], "x", color="black", markersize=10, zorder=4)
    label = shortened(strategy_words(look["strategy"]), 24) + " (× lossy)" * (not lossy.empty)
    return axes.plot(line[x], line[y], color=look["colour"], marker=look["marker"], label=label,
                     linestyle=(0, dashes), fillstyle="none", zorder=2 + bool(dashes))[0]


def _tick_labels(axis: Axis, points: pandas.DataFrame) -> list[str]:
    values = points[axis.column]
    if axis.column != "dt":
        return list(map(axis.spell, values))
    rates = all(abs(1 / dt - round(1 / dt)) < 1e-3 for dt in values) and \
        any(float(f"{dt:.4g}") != dt for dt in values)
    labels = [f"1/{round(1 / dt)}" if rates else f"{dt:.4g}" for dt in values]
    # The classic workload's dt decides how many are alive.
    alive = (points["updates"] / points["loops"]).where(points["workload"] == "classic")
    return [label + (f"\n{math.floor(count + 0.5):,} alive" if count > 0 else "")
            for label, count in zip(labels, alive)]


def _set_ticks(axes: Any, axis: Axis, rows: pandas.DataFrame, inches: float) -> int:
    """Returns the lines that the labels take. One that would touch another moves down."""
    x = axis.column
    if rows[x].min() > 0:
        style.log_axis(axes, "x", rows[x], axis.spell, most=10)
    points = rows.sort_values("status", key=lambda status: status != "ok").drop_duplicates(x)
    if len(points) > 12:
        return 1
    points = points.sort_values(x)
    place = (points[x].map(math.log) if rows[x].min() > 0 else points[x]).to_numpy()
    low, high = place[0] - 0.06 * (place[-1] - place[0]), place[-1] + 0.06 * (place[-1] - place[0])
    axes.set_xlim([math.exp(end) if rows[x].min() > 0 else end for end in (low, high)])
    labels = _tick_labels(axis, points)
    axes.set_xticks(points[x], labels)
    lines = 1 + any("\n" in label for label in labels)
    free_from: list[float] = []
    for tick, label, at in zip(axes.xaxis.get_major_ticks(), labels,
                               inches * (place - low) / (high - low)):
        half = 0.04 * max(map(len, label.split("\n"))) + 0.02
        level = next((n for n, end in enumerate(free_from) if end < at - half), len(free_from))
        free_from[level:level + 1] = [at + half]
        tick.set_pad(3.5 + 11 * lines * level)
        tick.label1.set_transform(axes.get_xaxis_text1_transform(3.5 + tick.get_pad())[0])
    return lines * len(free_from)


def _note(axis: Axis, sweep: pandas.DataFrame, rows: pandas.DataFrame, named: list[str]) -> str:
    first = first_row(sweep)
    note = "Lower is faster."
    if rows["ratio_low"].notna().any():
        kind = "95% intervals" if (rows["settled"] == 1).all() else "intervals, which may miss,"
        note += f" Whiskers: {kind} against {style.baseline_name(first)}."
    if len(named) < rows["strategy"].nunique():
        note += " Grey lines: the other strategies; --strategy chooses."
    if axis.column == "live" and (limits := cache_limits(first)):
        sizes = ", ".join(f"{name} {human_bytes(first[CACHES[name]])}" for name in limits)
        note += " Dotted lines, where in range: the particles alone fill a cache"
        note += f" ({sizes})." if rows["machine"].nunique() == 1 else "."
    if rows["source"].nunique() > MOST_PANELS:
        note += f" Only the first {MOST_PANELS} of {rows['source'].nunique()} sources are shown."
    return note + style.untimed_note(sweep)


def draw(axis: Axis, sweep: pandas.DataFrame, title: str) -> Figure:
    """A panel for each source, on one scale."""
    first = first_row(sweep)
    has_times = sweep["line_ns"].notna().groupby(sweep["source"]).any().all()
    y = "line_ns" if has_times else "ratio"
    rows = sweep[sweep[y].notna()]
    panels = [own for _, own in rows.groupby("name", sort=False)][:MOST_PANELS]
    named = _worth_naming(rows, y)
    dashes = dict(zip(named, [(), *(pattern for pattern, _ in zip(cycle(DASHES), named))]))
    across = min(2, len(panels))
    width, height = (7.6, 4.5) if across == 1 else (3.7, 3.3)
    tick_lines = _set_ticks(Figure().add_subplot(), axis, rows, width)
    pitch = height + 0.75 + 0.155 * tick_lines
    page = style.Page(f"Time against {axis.words}", title, _note(axis, sweep, rows, named),
                      pitch * math.ceil(len(panels) / across))
    lines = {}
    for index, panel in enumerate(panels):
        axes = page.axes(0.9 + 3.9 * (index % across), 0.3 + pitch * (index // across), width,
                         height)
        style.log_axis(axes, "y", rows[y], most=10)
        for name, line in panel.sort_values(axis.column).groupby("strategy"):
            if name in named:
                lines[name] = _draw_line(axes, line, axis.column, y, dashes[name])
            else:
                axes.plot(line[axis.column], line[y], color="#d5d5d5", linewidth=0.7, zorder=1)
        _set_ticks(axes, axis, rows, width)
        _mark_caches(axes, cache_limits(first_row(panel)) if axis.column == "live" else {})
        axes.grid(axis="y")
        axes.set_xlabel(axis.label + " (log scale)" * (axes.get_xscale() == "log"))
        axes.set_title(shortened(first_row(panel)["name"], 48) * (across > 1), size=10)
        if index % across:
            axes.tick_params(labelleft=False)
        else:
            axes.set_ylabel((f"ns per {style.work_unit(first)}" if has_times else
                             f"Time relative to {style.baseline_name(first)}") + " (log scale)")
    slowest_first = rows.sort_values(axis.column).groupby("strategy")[y].last().sort_values()[::-1]
    page.figure.axes[across - 1].legend(
        handles=[lines[name] for name in slowest_first.index if name in lines], handlelength=3.5,
        loc="center left", bbox_to_anchor=(1.01, 0.5))
    return page.figure
