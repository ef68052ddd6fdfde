"""Where each strategy's frame goes: births, update and deaths, and the draw."""

import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, longest_runs, records
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import human_time, speed_words

PARTS = {"births": "#009E73", "update and deaths": "#0072B2", "draw": "#E69F00",
         "update, deaths and draw together": "#8C8CB8"}


def plan(rows: pandas.DataFrame) -> Plan:
    drawable = rows["births_share"].notna().groupby(rows["cell_id"]).transform("any")
    return Plan(longest_runs(rows[drawable]), CELL, draw)


def draw(cell: pandas.DataFrame, title: str) -> Figure:
    rows = cell[cell["timed"] & cell["births_share"].notna()].sort_values("seconds", kind="stable")
    frame_us = rows["seconds"] / rows["loops"] * 1e6
    births, drawing = rows["births_share"], rows["draw_share"].fillna(0)
    rest = 1 - births - drawing
    together = (rows["render"] == 1) & ~(rows["draw_share"] > 0)
    shares = (births, rest.mask(together, 0), drawing, rest.where(together, 0))
    height = max(1.0, 0.3 * len(rows))
    note = (f"Speeds are against {style.baseline_name(first_row(rows))}; the winner is bold. "
            "The parts come from replays of their own, and are rougher than the total. The draw is "
            "the time beyond an undrawn frame's. That does not hold for a SIMD pass, so its parts "
            "are shown together.")
    page = style.Page("Where the frame goes", title, note + style.untimed_note(cell), height + 0.85)
    axes = page.axes(2.4, 0.35, 5.9, height)
    places, start = range(len(rows)), 0 * frame_us
    for (name, colour), share in zip(PARTS.items(), shares):
        if share.any():
            axes.barh(places, share * frame_us, 0.72, left=start, color=colour, label=name)
        start = start + share * frame_us
    style.label_rows(axes, [style.strategy_label(row) for row in records(rows)])
    best = set(cell.loc[cell["winner"] == 1, "strategy"])
    end = 1.02 * frame_us.max()
    for place, row, time, label in zip(places, records(rows), frame_us, axes.get_yticklabels()):
        label.set_fontweight("bold" if row["strategy"] in best else "normal")
        words = [human_time(time * 1e3), speed_words(row["ratio"])]
        axes.text(end * 1.01, place, ", ".join(filter(None, words)), va="center")
    axes.set(xlim=(0, end), xlabel="Microseconds a frame; shorter is faster")
    axes.grid(axis="x")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=4, borderaxespad=0.2)
    return page.figure
