"""The median, 99th percentile and worst frame of each strategy in a cell."""

import pandas
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from particlebench.cases import CELL, longest_runs, records
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import human_time

MARKS = {"frame_p50_ns": ("o", "median"), "frame_p99_ns": ("D", "99th percentile"),
         "frame_max_ns": (">", "worst")}


def plan(rows: pandas.DataFrame) -> Plan:
    drawable = rows["frame_p50_ns"].notna().groupby(rows["cell_id"]).transform("any")
    return Plan(longest_runs(rows[drawable]), CELL, draw)


def draw(cell: pandas.DataFrame, title: str) -> Figure:
    rows = cell[cell["frame_p50_ns"].notna()].sort_values(["frame_p99_ns", "frame_max_ns"])
    marks = {column: mark for column, mark in MARKS.items() if rows[column].notna().any()}
    height = max(1.0, 0.22 * len(rows))
    note = "Each frame is a median of replays."
    note += " There are too few for a 99th percentile." * ("frame_p99_ns" not in marks)
    page = style.Page("Frame tails", title, note + style.untimed_note(cell), height + 0.85)
    axes = page.axes(3.0, 0.35, 7.6, height)
    times = rows[list(marks)]
    style.log_axis(axes, "x", times.to_numpy().ravel(), human_time, most=10)
    colours = list(rows["colour"])
    places = range(len(rows))
    axes.hlines(places, times.min(axis=1), times.max(axis=1), colors=colours, linewidth=1)
    for column, (marker, _) in marks.items():
        axes.scatter(rows[column], places, c=colours, marker=marker, s=28, zorder=3)
    style.label_rows(axes, [style.strategy_label(row) for row in records(rows)])
    axes.grid()
    axes.set_xlabel("Time for one frame (log scale)")
    keys = [Line2D([], [], color="#444444", marker=marker, linestyle="", label=label)
            for marker, label in marks.values()]
    axes.legend(handles=keys, loc="lower center", bbox_to_anchor=(0.5, 1), ncol=3, borderaxespad=0)
    return page.figure
