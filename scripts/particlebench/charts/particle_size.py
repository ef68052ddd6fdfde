"""Time against particle size, with the sizes at which a strategy crosses the baseline."""

import math

import numpy
import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, longest_runs, without
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.charts.panels import family_panels


def plan(rows: pandas.DataFrame) -> Plan:
    drawable = (rows["particle_bytes"] > 0) & rows["ns_each"].notna()
    rows = longest_runs(rows[drawable.groupby(rows["cell_id"]).transform("any")])
    return Plan(rows, without(CELL, "particle_bytes", "loops"), draw, ["particle_bytes"])


def crossovers(series: pandas.DataFrame) -> list[tuple[float, bool]]:
    """Each size at which one strategy crosses the baseline, and whether it is faster beyond.

    Only sizes where the gap is clear count, so that noise makes no crossovers.
    """
    clear = series[(series["tied_with_baseline"] == 0) & series["relative"]
                   & (series["unresolved_with_baseline"] != 1) & (series["status"] == "ok")]
    points = sorted(zip(numpy.log(clear["particle_bytes"]), numpy.log(clear["speed"])))
    return [(math.exp(x0 + (x1 - x0) * y0 / (y0 - y1)), bool(y1 < 0))
            for (x0, y0), (x1, y1) in zip(points, points[1:]) if y0 * y1 < 0]


def draw(sweep: pandas.DataFrame, title: str) -> Figure:
    rows = sweep[sweep["ns_each"].notna()].sort_values("particle_bytes")
    first = first_row(rows)
    baseline = rows[rows["strategy"] == first["baseline"]]
    note = (f"Black line: {style.baseline_name(first)}. Rings: where a strategy crosses it, "
            "interpolated between sizes at which the gap is clear. Grey lines: all the others.")
    page, panels = family_panels(rows, "Time against particle size", title,
                                 note + style.untimed_note(sweep),
                                 ("Particle size (bytes)", "ns per update"))
    sizes = rows["particle_bytes"].unique()
    for panel in panels:
        style.log_axis(panel.axes, "x", sizes, base=2)
        style.log_axis(panel.axes, "y", rows["ns_each"])
        if len(sizes) <= 6:
            panel.axes.set_xticks(sizes)
        panel.axes.plot(baseline["particle_bytes"], baseline["ns_each"], color="black", linewidth=1)
        remarks = {}
        for name, series, _ in panel.series():
            for size, faster in crossovers(series):
                time = numpy.exp(numpy.interp(math.log(size), numpy.log(series["particle_bytes"]),
                                              numpy.log(series["ns_each"])))
                panel.axes.plot(size, time, "o", color="black", fillstyle="none", markersize=10,
                                zorder=4)
                remarks[name] = f": {'wins' if faster else 'loses'} above ~{size:.0f} B"
        panel.draw_lines(rows, "particle_bytes", "ns_each", remarks)
    return page.figure
