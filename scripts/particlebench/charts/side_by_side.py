"""One cell's times under each build, run or machine, as grouped bars."""

import math

import pandas
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from particlebench.cases import CELL, first_row, group_ids, longest_runs, records, without
from particlebench.change import noise
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import human_time, shortened, strategy_words

KEYS = without(CELL, "source", "seed", "baseline", "needs", "memory_budget")


def plan(rows: pandas.DataFrame) -> Plan:
    rows = rows[rows["timed"].groupby(rows["cell_id"]).transform("any")]
    sources = rows["source"].groupby(group_ids(rows, KEYS)).transform("nunique")
    # The longest run that the most sources have.
    most = sources.groupby(group_ids(rows, without(KEYS, "loops"))).transform("max")
    return Plan(longest_runs(rows[sources == most], KEYS), KEYS, draw, ["source"])


def draw(cell: pandas.DataFrame, title: str) -> Figure:
    rows = cell[cell["timed"]].drop_duplicates(["source", "strategy"], keep="last")
    rows = rows.assign(ns=1e9 * rows["seconds"] / rows["loops"].fillna(1))
    names = list(rows["name"].unique())
    strategies = list(rows.groupby("strategy")["ns"].median().sort_values().index)
    # One very slow strategy would flatten all the other bars.
    end = 1.15 * min(rows["ns"].max(), 5 * rows.groupby("name")["ns"].median().max())
    note = "Whiskers: how far each time may be off."
    note += " *: lossy, so it did less work." * bool((rows["status"] == "lossy").any())
    note += " ▶: the bar runs off the scale." * bool(rows["ns"].max() > end)
    top = 0.15 + 0.22 * math.ceil(len(names) / 2)
    height = len(strategies) * (0.17 * len(names) + 0.14)
    page = style.Page("Side by side", title, note + style.untimed_note(cell), top + height + 0.6)
    axes = page.axes(2.6, top, 7.6, height)
    colours = dict(zip(names, style.distinct_colours(style.SOURCE_COLOURS)))
    thickness = 0.84 / len(names)
    for row in records(rows):
        y = strategies.index(row["strategy"]) - 0.42 + thickness * (names.index(row["name"]) + 0.5)
        reach = math.exp(noise(row, "seconds"))
        axes.barh(y, row["ns"], 0.92 * thickness, color=colours[row["name"]])
        axes.hlines(y, row["ns"] / reach, row["ns"] * reach, color="black", linewidth=1.1)
        text = human_time(row["ns"]) + "*" * (row["status"] == "lossy")
        text = f"▶ {text}" if row["ns"] > end else text
        axes.text(min(row["ns"] * reach, end), y, f" {text}", va="center", size=8)
    style.label_rows(axes, list(map(strategy_words, strategies)))
    axes.set(xlim=(0, end), xlabel=("Time for one loop" if first_row(rows)["command"] == "alloc"
                                    else "Time for one frame") + "; shorter is faster")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda ns, _: human_time(ns) if ns else "0"))
    axes.grid(axis="x")
    axes.legend(handles=[Patch(color=colours[name], label=shortened(name, 56)) for name in names],
                loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0.3)
    return page.figure
