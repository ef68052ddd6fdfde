"""Peak memory beside time, for each strategy of a cell."""

import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, longest_runs, records
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import figure, human_bytes


def _drawable(rows: pandas.DataFrame) -> pandas.Series:
    return (rows["memory_bytes"] > 0) & rows["ns_each"].notna()


def plan(rows: pandas.DataFrame) -> Plan:
    return Plan(longest_runs(rows[_drawable(rows).groupby(rows["cell_id"]).transform("any")]),
                CELL, draw)


def frontier(rows: pandas.DataFrame) -> pandas.DataFrame:
    """The sound strategies that no other beats in both time and memory."""
    sound = rows[rows["status"] == "ok"].sort_values(["memory_bytes", "ns_each"])
    return sound[sound["ns_each"] <= sound["ns_each"].cummin()]


def draw(cell: pandas.DataFrame, title: str) -> Figure:
    rows = cell[_drawable(cell)].sort_values(["memory_bytes", "ns_each"], kind="stable")
    note = "Bold: no other strategy beats it in both. ▶: the bar runs off the scale."
    if (rows["family"] == "malloc").any():
        note += " A malloc's memory is its resident size."
    height = max(1.0, 0.22 * len(rows))
    page = style.Page("Memory", title, note + style.untimed_note(cell), height + 0.6)
    sides = [("memory_bytes", human_bytes, "Peak memory", 3.0),
             ("ns_each", figure, f"ns per {style.work_unit(first_row(rows))}", 7.2)]
    places = range(len(rows))
    for column, spell, name, left in sides:
        axes = page.axes(left, 0.1, 3.0, height)
        end = min(rows[column].max(), 4 * rows[column].median())
        axes.barh(places, rows[column], 0.72, color=list(rows["colour"]))
        for place, value in zip(places, rows[column]):
            text = f"▶ {spell(value)}" if value > end else spell(value)
            axes.text(min(value, end) + 0.02 * end, place, text, va="center", size=8)
        axes.set(xlim=(0, end), xticks=[], xlabel=f"{name}; shorter is better")
        axes.spines["bottom"].set_visible(False)
        style.label_rows(axes, [style.strategy_label(row) if column == "memory_bytes" else ""
                                for row in records(rows)])
    best = set(frontier(rows)["strategy"])
    named = page.figure.axes[0]
    for name, label in zip(rows["strategy"], named.get_yticklabels()):
        label.set_fontweight("bold" if name in best else "normal")
    return page.figure
