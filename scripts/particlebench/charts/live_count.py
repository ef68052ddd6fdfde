"""Time against the live count, with the points where the particles outgrow each cache."""

from typing import Any

import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, longest_runs, without
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.charts.panels import family_panels
from particlebench.labels import Row, human_bytes

CACHES = {"L1": "l1d_bytes", "L2": "l2_bytes", "L3": "l3_bytes"}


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


def draw(sweep: pandas.DataFrame, title: str) -> Figure:
    first = first_row(sweep)
    y = "ns_each" if sweep["ns_each"].notna().any() else "ratio"
    rows = sweep[sweep[y].notna()].sort_values("population")
    limits = cache_limits(first)
    note = "Grey lines: all the other strategies."
    if limits:
        sizes = ", ".join(f"{name} {human_bytes(first[CACHES[name]])}" for name in limits)
        note += f" Dotted lines, where in range: the particles alone fill a cache ({sizes})."
    page, panels = family_panels(
        rows, "Time against live count", title, note + style.untimed_note(sweep),
        ("Live blocks" if first["command"] == "alloc" else "Live particles",
         f"ns per {style.work_unit(first)}" if y == "ns_each"
         else f"× {style.baseline_name(first)}"))
    for panel in panels:
        style.log_axis(panel.axes, "x", rows["population"], _brief)
        style.log_axis(panel.axes, "y", rows[y])
        panel.draw_lines(rows, "population", y, {})
        _mark_caches(panel.axes, limits)
    return page.figure
