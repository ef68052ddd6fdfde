"""What all charts share: each strategy's colour, page layout and axes."""

import math
import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import count, cycle
from typing import Any

import pandas
from matplotlib.colors import hsv_to_rgb, to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from particlebench.labels import Row, figure, shortened, strategy_words

RC_PARAMS = {
    "font.size": 9, "text.parse_math": False, "text.usetex": False, "savefig.dpi": 110,
    "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True,
    "axes.titley": 1.0, "grid.color": "#e6e6e6", "legend.frameon": False,
    "svg.fonttype": "none", "svg.hashsalt": "particlebench",
}
# From the colour-blind-safe palettes of Okabe and Ito, and of Paul Tol. These keep their colours
# from run to run, and any other strategy takes one that is free.
COLOURS = {
    "swap-vector": "#000000", "static-array": "#E69F00", "list-of-pointers": "#D55E00",
    "list-of-objects": "#CC79A7", "dual-list": "#882255", "bin-list": "#009E73",
    "flat-array": "#56B4E9", "free-list": "#0072B2", "vector-simd": "#332288",
    "soa-simd": "#44AA99", "soa-emitters": "#EE3377", "soa-ordered": "#999933",
    "soa-by-hand": "#888888", "slot-map-simd": "#AA4499", "bitmap-pool-simd": "#117733",
}
SOURCE_COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"]
MARKERS = "osD^vP*h"
WIDTH = 11.0
LINE_HEIGHT = 0.17
# From the densest ticks to the sparsest.
TICK_STEPS: list[list[float]] = [[1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8], [1, 1.5, 2, 3, 5, 7],
                                 [1, 2, 5], [1, 3], [1]]


def distinct_colours(first: Iterable[str]) -> Iterator[str]:
    yield from first
    for step in count():
        yield to_hex(hsv_to_rgb((step * 0.618 % 1, 0.75, 0.85 - 0.17 * (step % 3))))


def with_looks(rows: pandas.DataFrame) -> pandas.DataFrame:
    """Adds each strategy's `colour` and `marker`, for all of the charts."""
    names = sorted(rows["strategy"].unique())
    spare = distinct_colours([colour for name, colour in COLOURS.items() if name not in names])
    colours = {name: COLOURS.get(name) or next(spare) for name in names}
    return rows.assign(colour=rows["strategy"].map(colours),
                       marker=rows["strategy"].map(dict(zip(names, cycle(MARKERS)))))


def strategy_label(row: Row) -> str:
    remark = ""
    if row["status"] == "reference":
        remark = " (the limit)" * (row["strategy"] == "update-only")
    elif row["status"] != "ok":
        remark = f" ({row['status']})"
    elif row["qualifies"] == 0 and row["family"] != "current":
        remark = " (ruled out)" if row["header"] else " (no header)"
    elif row["settled"] == 0:
        remark = " (not settled)"
    return strategy_words(row["strategy"]) + remark


def work_unit(row: Row) -> str:
    return "operation" if row["command"] == "alloc" else "update"


def baseline_name(row: Row) -> str:
    return strategy_words(row["baseline"]) or "the baseline"


def untimed_note(rows: pandas.DataFrame) -> str:
    untimed = rows[~rows["timed"]].drop_duplicates(["strategy", "status"])
    names = [f"{shortened(name)} ({'no measurable time' if status in ('ok', 'lossy') else status})"
             for name, status in zip(untimed["strategy"], untimed["status"])]
    more = f" and {len(names) - 12} more" if len(names) > 12 else ""
    return f" Cases not drawn: {', '.join(names[:12])}{more}." if names else ""


class Page:
    """A figure with a title above its body and a note below.

    Positions are in inches from the body's top left. Matplotlib's own layout engines would
    take longer than the drawing does.
    """

    def __init__(self, heading: str, title: str, note: str, body_height: float) -> None:
        subtitle = [part for line in title.split("\n") for part in textwrap.wrap(line, 135)]
        footer = textwrap.wrap(note, 150)
        self.top = 0.55 + LINE_HEIGHT * len(subtitle)
        self.height = self.top + body_height + 0.2 + LINE_HEIGHT * len(footer)
        self.figure = Figure(figsize=(WIDTH, self.height))
        self.figure.text(0.015, 1 - 0.12 / self.height, heading, size=13, weight="bold", va="top")
        self.figure.text(0.015, 1 - 0.42 / self.height, "\n".join(subtitle), size=10, va="top")
        self.figure.text(0.015, 0.1 / self.height, "\n".join(footer), color="#444444", va="bottom")

    def axes(self, left: float, top: float, width: float, height: float) -> Any:
        bottom = self.height - self.top - top - height
        return self.figure.add_axes(
            (left / WIDTH, bottom / self.height, width / WIDTH, height / self.height))


def label_rows(axes: Any, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def log_axis(axes: Any, which: str, values: Iterable[float],
             spell: Callable[[float], str] = figure, most: int = 6) -> None:
    """Fits a log scale to the values, with at most `most` round ticks that reach past both ends."""
    positive = [value for value in values if value > 0]
    low, high = min(positive), max(positive)
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    for steps in TICK_STEPS:
        ticks = [step * 10.0 ** power for power in powers for step in steps]
        ticks = ticks[bisect_right(ticks, low) - 1:bisect_left(ticks, high) + 1]
        if len(ticks) <= most:
            break
    margin = max(1.02, (ticks[-1] / ticks[0]) ** 0.03)
    axes.set(**{f"{which}scale": "log", f"{which}lim": (ticks[0] / margin, ticks[-1] * margin)})
    axis = getattr(axes, f"{which}axis")
    axis.set_major_locator(FixedLocator(ticks[::math.ceil(len(ticks) / most) or 1]))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: spell(value)))


def spell_out_missing_letters(figure: Figure) -> bool:
    """A PNG would show letters that the font lacks as boxes. Returns whether there were any."""
    font = get_font(findfont(FontProperties()))
    found = False
    for label in figure.findobj(Text):
        text = label.get_text()
        if text.isascii():
            continue
        shown = "".join(letter if letter.isascii() or font.get_char_index(ord(letter))
                        else f"[U+{ord(letter):04X}]" for letter in text)
        label.set_text(shown)
        found |= shown != text
    return found
