"""Heat maps of strategy against build, or against machine."""

import textwrap
from collections.abc import Callable

import numpy
import pandas
from matplotlib.figure import Figure

from particlebench.cases import CELL, first_row, group_ids, longest_runs, records, \
    without
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import Row, figure, shortened

MOST_COLUMNS = 16


def plan_builds(rows: pandas.DataFrame) -> Plan:
    keys = ["machine", "label", *without(CELL, "source")]
    return Plan(longest_runs(rows[rows["build"] != ""], keys), keys, draw_builds, ["build"],
                "machine")


def plan_machines(rows: pandas.DataFrame) -> Plan:
    """Sources that did not take turns in one run can be compared only by their ratios."""
    rows = rows[rows["ratio"].notna().groupby(rows["cell_id"]).transform("any")]
    rows = rows.assign(run=rows["source"].where(rows["build"] == "",
                                                rows["machine"] + rows["label"]))
    keys = without(CELL, "source", "seed", "needs", "memory_budget")
    runs = rows["run"].groupby(group_ids(rows, keys)).transform("nunique")
    # The longest run that the most sources have.
    most = runs.groupby(group_ids(rows, without(keys, "loops"))).transform("max")
    return Plan(longest_runs(rows[runs == most], keys), keys, draw_machines, ["run"])


def _percentage(row: Row) -> str:
    tied, unresolved = (row[f"{gap}_with_first_build"] == 1 for gap in ("tied", "unresolved"))
    mark = "≈" if tied else "?" if unresolved else ""
    return f"{mark}{row['build_ratio']:.0%}"


def draw_builds(rows: pandas.DataFrame, title: str) -> Figure:
    note = (f"Time as a percentage of the same strategy's in {shortened(first_row(rows)['build'])}"
            ". Blue is faster and red is slower. ≈: tied. ?: unresolved.")
    return _draw(rows, "build", "build_ratio", _percentage, ("Compilers", title, note))


def draw_machines(rows: pandas.DataFrame, title: str) -> Figure:
    note = (f"Time relative to {style.baseline_name(first_row(rows))} in the same column. "
            "Blue is faster and red is slower.")
    return _draw(rows, "source", "ratio", lambda row: f"{figure(row['ratio'])}×",
                 ("Machines and compilers", title, note))


def _draw(rows: pandas.DataFrame, across: str, value: str, spell: Callable[[Row], str],
          texts: tuple[str, str, str]) -> Figure:
    heading, title, note = texts
    names = list(rows[across].unique())
    if len(names) > MOST_COLUMNS:
        note += f" Only the first {MOST_COLUMNS} of {len(names)} columns are shown."
        names = names[:MOST_COLUMNS]
    rows = rows[rows[across].isin(names)].drop_duplicates([across, "strategy"], keep="last")
    if (rows["status"] == "lossy").any():
        note += " *: lossy, so it did less work."
    strategies = list(rows.groupby("strategy")["ratio"].median().sort_values().index)
    width = min(8.2, 1.9 * len(names))
    letters = int(12 * width / len(names))
    headers = [textwrap.wrap(shortened(name, 90), letters) for name in names]
    top, height = 0.2 + 0.15 * max(map(len, headers)), 0.24 * len(strategies)
    page = style.Page(heading, title, note, top + height + 0.1)
    axes = page.axes(2.6, top, width, height)
    shades = numpy.full((len(strategies), len(names)), numpy.nan)
    reach = max(1.0, min(3.0, numpy.log2(rows[value]).abs().max()))
    for row in records(rows):
        y, x = strategies.index(row["strategy"]), names.index(row[across])
        text = "no time" if row["status"] in ("ok", "lossy", "reference") else row["status"]
        if row[value] > 0:
            # Colour would make noise look like a finding.
            text = spell(row) + "*" * (row["status"] == "lossy")
            shades[y, x] = 0 if text[0] in "≈?" else numpy.log2(row[value])
        axes.text(x, y, text, ha="center", va="center", size=8 if len(names) < 10 else 6.5,
                  color="white" if abs(shades[y, x]) > 0.6 * reach else "black")
    axes.pcolormesh(numpy.arange(len(names) + 1) - 0.5, numpy.arange(len(strategies) + 1) - 0.5,
                    shades, cmap="RdBu_r", vmin=-reach, vmax=reach,
                    edgecolors="white", linewidth=0.5)
    style.label_rows(axes, [shortened(name) for name in strategies])
    axes.set_xticks(range(len(names)), ["\n".join(lines) for lines in headers], size=8)
    axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    return page.figure
