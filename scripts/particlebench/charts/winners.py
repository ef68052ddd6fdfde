"""A map of the winner over particle size and live count."""

import textwrap

import pandas
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from particlebench.cases import CELL, first_row, leaders, longest_runs, without
from particlebench.charts import style
from particlebench.charts.chart import Plan
from particlebench.labels import conditions, figure, shortened


def _with_population(rows: pandas.DataFrame) -> pandas.DataFrame:
    """Adds `population`, and `fixed_dt`, which is empty where dt is what sets the population."""
    asked = rows["live"]
    seen = rows["peak_live"].fillna(rows["objects_at_end"]).where(rows["status"] == "ok")
    seen = seen.groupby(rows["cell_id"]).transform("max") / rows["instances"].fillna(1)
    rows = rows.assign(population=asked.fillna(seen), fixed_dt=rows["dt"].where(asked.notna()))
    return longest_runs(rows[rows["population"] > 0])


def plan(rows: pandas.DataFrame) -> Plan:
    keys = [*without(CELL, "live", "dt", "loops", "particle_bytes"), "fixed_dt"]
    return Plan(_with_population(rows[rows["particle_bytes"] > 0]), keys, draw,
                ["particle_bytes", "population"])


def draw(rows: pandas.DataFrame, title: str) -> Figure:
    sizes = sorted(rows["particle_bytes"].unique())
    counts = sorted(rows["population"].unique())
    first = first_row(rows)
    wanted = f" that {conditions(first)}" if conditions(first) else ""
    note = (f"The winner{wanted}, and its time relative to {style.baseline_name(first)}. "
            "Lossy and failed cases never win.")
    height = 0.62 * len(counts)
    page = style.Page("Winners", title, note, height + 0.65)
    axes = page.axes(1.2, 0.1, 9.5, height)
    best = leaders(rows)
    cells = rows.drop_duplicates(["particle_bytes", "population"], keep="last")
    for cell, size, count in zip(cells["cell_id"], cells["particle_bytes"], cells["population"]):
        x, y = sizes.index(size), counts.index(count)
        tied = best[best["cell_id"] == cell]
        if tied.empty:
            axes.text(x, y, "none qualifies", ha="center", va="center", size=8)
            continue
        winner = first_row(tied)
        colour = winner["colour"]
        axes.add_patch(Rectangle((x - 0.48, y - 0.45), 0.96, 0.9, edgecolor=colour,
                                 facecolor=to_rgba(colour, 0.3)))
        details = [f"{figure(winner['ratio'])}×"] if winner["ratio"] > 0 else []
        details += [f"tied with {len(tied) - 1}"] if len(tied) > 1 else []
        unresolved = int(rows.loc[rows["cell_id"] == cell, "unresolved_with_winner"].sum())
        details += [f"{unresolved} unresolved"] if unresolved else []
        lines = textwrap.wrap(shortened(winner["strategy"]), max(8, 125 // len(sizes)))
        axes.text(x, y, "\n".join([*lines, ", ".join(details)]), ha="center", va="center", size=8.5)
    axes.set_xticks(range(len(sizes)), [figure(size) for size in sizes])
    axes.set_yticks(range(len(counts)), [figure(count) for count in counts])
    axes.set(xlim=(-0.5, len(sizes) - 0.5), ylim=(-0.5, len(counts) - 0.5),
             xlabel="Particle size (bytes)", ylabel="Live particles")
    return page.figure
