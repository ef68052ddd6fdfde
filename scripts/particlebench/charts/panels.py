"""A panel for each family, on the same scales: thirty lines on one pair of axes are unreadable."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas
from matplotlib.collections import LineCollection

from particlebench.charts.style import FAMILY_COLOURS, WIDTH, Page, family_of
from particlebench.labels import shortened

MARKERS = "osD^vP*h"
DASHES = ["-", "--", "-.", ":"]
COLUMNS = 3
PLOT_HEIGHT = 2.0
LEGEND_LINE = 0.165


@dataclass(frozen=True)
class Panel:
    axes: Any
    rows: pandas.DataFrame
    colour: str

    def series(self) -> Iterator[tuple[str, pandas.DataFrame, dict[str, Any]]]:
        """Each strategy with its rows and its style."""
        for index, (name, rows) in enumerate(self.rows.groupby("strategy")):
            yield str(name), rows, {"color": self.colour, "marker": MARKERS[index % len(MARKERS)],
                                    "linestyle": DASHES[index % len(DASHES)], "markersize": 5}

    def legend(self, handles: list[Any], labels: list[str]) -> None:
        self.axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(-0.04, -0.23),
                         fontsize=8, labelspacing=0.35, handlelength=3, borderaxespad=0)

    def mark_lossy(self, rows: pandas.DataFrame, x: str, y: str) -> str:
        """Crosses out lossy points, and returns the words for the legend."""
        lossy = rows[rows["status"] == "lossy"]
        if lossy.empty:
            return ""
        self.axes.plot(lossy[x], lossy[y], "x", color="black", markersize=9)
        return " (× lossy)"

    def draw_lines(self, everyone: pandas.DataFrame, x: str, y: str,
                   remarks: Mapping[str, str]) -> None:
        behind = [rows[[x, y]].to_numpy() for _, rows in everyone.groupby("strategy")[[x, y]]]
        self.axes.add_collection(LineCollection(behind, colors="#dddddd", linewidths=0.7, zorder=1))
        handles, labels = [], []
        for name, rows, style in self.series():
            handles += self.axes.plot(rows[x], rows[y], linewidth=1.3, **style)
            labels.append(shortened(name, 28) + self.mark_lossy(rows, x, y) + remarks.get(name, ""))
        self.legend(handles, labels)


def family_panels(rows: pandas.DataFrame, heading: str, title: str, note: str,
                  axis_labels: tuple[str, str]) -> tuple[Page, list[Panel]]:
    families = rows["family"].map(family_of)
    groups: list[tuple[str, pandas.DataFrame]] = []
    for family in FAMILY_COLOURS:
        members = rows[families == family]
        names = sorted(members["strategy"].unique())
        groups += [(family, members[members["strategy"].isin(names[start:start + len(MARKERS)])])
                   for start in range(0, len(names), len(MARKERS))]
    lines = [groups[start:start + COLUMNS] for start in range(0, len(groups), COLUMNS)]
    heights = [PLOT_HEIGHT + 0.9 + LEGEND_LINE * max(rows["strategy"].nunique() for _, rows in line)
               for line in lines]
    page = Page(heading, title, note, sum(heights))
    width = (WIDTH - 0.2) / len(lines[0])
    panels = []
    for number, line in enumerate(lines):
        for column, (family, members) in enumerate(line):
            axes = page.axes(0.75 + column * width, 0.3 + sum(heights[:number]), width - 0.8,
                             PLOT_HEIGHT)
            axes.set_title(family, loc="left", weight="bold", size=10)
            axes.set(xlabel=axis_labels[0], ylabel=axis_labels[1] if column == 0 else "")
            axes.tick_params(labelsize=8)
            panels.append(Panel(axes, members, FAMILY_COLOURS[family]))
    return page, panels
