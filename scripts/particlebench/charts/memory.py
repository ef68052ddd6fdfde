"""Time against peak memory in one cell."""

import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, longest_runs
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.charts.panels import family_panels
from particlebench.labels import human_bytes, shortened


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
    rows = cell[_drawable(cell)]
    best = frontier(rows)
    note = ("Lower left is better. The dashed line joins the strategies that no other beats in "
            "both. Grey dots: all the others.")
    if (rows["family"] == "malloc").any():
        note += " A malloc's memory is its resident size."
    page, panels = family_panels(rows, "Time against memory", title,
                                 note + style.untimed_note(cell),
                                 ("Peak memory", f"ns per {style.work_unit(first_row(rows))}"))
    for panel in panels:
        style.log_axis(panel.axes, "x", rows["memory_bytes"], human_bytes, base=2, most=4)
        style.log_axis(panel.axes, "y", rows["ns_each"])
        panel.axes.plot(rows["memory_bytes"], rows["ns_each"], ".", color="#cccccc")
        panel.axes.step(best["memory_bytes"], best["ns_each"], "--", where="post", color="#555555",
                        linewidth=0.8)
        handles, labels = [], []
        for name, point, look in panel.series():
            look.update(linestyle="", markersize=8, markeredgecolor="white", markeredgewidth=0.5)
            handles += panel.axes.plot(point["memory_bytes"], point["ns_each"], **look)
            labels.append(f"{shortened(name, 28)}, {human_bytes(point['memory_bytes'].iloc[0])}"
                          + panel.mark_lossy(point, "memory_bytes", "ns_each"))
        panel.legend(handles, labels)
    return page.figure
