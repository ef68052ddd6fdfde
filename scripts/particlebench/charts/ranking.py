"""Ranked bars with intervals, for one cell."""

import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, leaders, records
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import figure, speed_words


def plan(rows: pandas.DataFrame) -> Plan:
    return Plan(rows[rows.groupby("cell_id")["timed"].transform("any")], CELL, draw)


def draw(cell: pandas.DataFrame, title: str) -> Figure:
    rows = cell[cell["timed"]].sort_values("speed", kind="stable")
    first = first_row(rows)
    height = max(1.0, 0.22 * len(rows))
    note = "Bold: the winner, and those tied with it. Hatched: lossy, so it did less work."
    if rows["ratio_low"].notna().any():
        trusted = (rows["settled"] == 1).all()
        note = f"Whiskers: {'95% intervals' if trusted else 'intervals, which may miss'}. " + note
    if (rows["unresolved_with_winner"] == 1).any():
        note += " Italic: unresolved against the winner."
    # One very slow strategy would flatten all the other bars.
    end = 1.04 * min(rows["speed_high"].max(), 1.3 * rows["speed"].max(),
                     5 * rows["speed"].median())
    if rows["speed"].max() > end:
        note += " ▶: the bar runs off the scale."
    page = style.Page("Ranking", title, note + style.untimed_note(cell), height + 0.6)
    axes = page.axes(3.0, 0.1, 5.4, height)
    places = range(len(rows))
    bars = axes.barh(places, rows["speed"], 0.72, color=list(rows["colour"]))
    axes.hlines(places, rows["speed_low"], rows["speed_high"], color="white", linewidth=2.6)
    axes.hlines(places, rows["speed_low"], rows["speed_high"], color="black", linewidth=1.1)
    style.label_rows(axes, [style.strategy_label(row) for row in records(rows)])
    best = set(leaders(cell)["strategy"])
    for place, row, bar, label in zip(places, records(rows), bars, axes.get_yticklabels()):
        if row["status"] == "lossy":
            bar.set(hatch="////", edgecolor=bar.get_facecolor(), facecolor="white")
        label.set_fontweight("bold" if row["strategy"] in best else "normal")
        label.set_fontstyle("italic" if row["unresolved_with_winner"] == 1 else "normal")
        text = speed_words(row["speed"]) if row["relative"] else f"{figure(row['speed'])} s"
        axes.text(end * 1.01, place, f"▶ {text}" if row["speed"] > end else text, va="center",
                  size=8)
        if row["ns_each"] > 0:
            axes.text(end * 1.45, place, f"{figure(row['ns_each'])} ns/{style.work_unit(row)}",
                      ha="right", va="center", size=8, color="#444444")
    axes.set_xlim(0, end)
    axes.grid(axis="x")
    if first["relative"]:
        axes.axvline(1, color="#444444", linewidth=0.8, linestyle="--")
        axes.set_xlabel(f"Time relative to {style.baseline_name(first)} (×); shorter is faster")
    else:
        axes.set_xlabel("Time for all loops (s); shorter is faster")
    return page.figure
