"""Draws every kind of chart that the rows support, and writes the files."""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import matplotlib.style
import pandas

from particlebench.cases import doubts
from particlebench.charts import frame_parts, frame_tails, memory, ranking, side_by_side, style, \
    sweep, winners
from particlebench.charts.chart import Plan
from particlebench.files import replacing
from particlebench.labels import slug


@dataclass(frozen=True)
class Kind:
    name: str
    heading: str
    plan: Callable[[pandas.DataFrame], Plan]
    limit: int


KINDS = [
    Kind("compare", "Side by side", side_by_side.plan, 3),
    *(Kind(name, f"Time against {axis.words}", partial(sweep.plan, axis),
           6 if name in ("dt", "loops") else 2)
      for name, axis in sweep.AXES.items()),
    Kind("frame", "Where the frame goes", frame_parts.plan, 3),
    Kind("winners", "Winners over size and count", winners.plan, 1),
    Kind("ranking", "Rankings", ranking.plan, 1),
    Kind("tails", "Frame tails", frame_tails.plan, 1),
    Kind("memory", "Memory", memory.plan, 1)]


@dataclass(frozen=True)
class Picture:
    title: str
    path: Path
    has_stand_ins: bool


@dataclass
class Section:
    """The charts of one kind that were written."""

    kind: Kind
    possible: int
    pictures: list[Picture] = field(default_factory=list)


def _unique(stem: str, taken: set[str]) -> str:
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name


def _name(kind: Kind, title: str, others: Sequence[str]) -> str:
    """The kind, the workload, and whatever tells this chart from the others of its kind."""
    first, *parts = re.split(", |\n", title)
    own = [part for part in parts if not all(part in re.split(", |\n", one) for one in others)]
    return slug(" ".join([kind.name, first, *own]))


def write_charts(rows: pandas.DataFrame, folder: Path, extension: str, kinds: Sequence[Kind],
                 limit: int | None, announce: Callable[[Path], None]) -> list[Section]:
    """`limit` replaces each kind's own."""
    sections = []
    taken: set[str] = set()
    with matplotlib.style.context(["default", style.RC_PARAMS]), warnings.catch_warnings():
        # A label in a script that the font lacks still reads properly in an SVG.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for kind in kinds:
            plan = kind.plan(rows)
            groups, possible = plan.choose(limit if limit is not None else max(
                kind.limit, min(rows["source"].nunique(), 6) * ("source" in plan.keys)))
            section = Section(kind, possible)
            titles = [plan.title(group) for group in groups]
            briefs = [title.replace(group["source"].iloc[0], group["name"].iloc[0])
                      for group, title in zip(groups, titles)]
            for group, title, brief in zip(groups, titles, briefs):
                figure = plan.draw(group, f"{title}\n{doubts(group)}")
                path = folder / f"{_unique(_name(kind, brief, briefs), taken)}.{extension}"
                stand_ins = extension == "png" and style.spell_out_missing_letters(figure)
                with replacing(path) as draft:
                    figure.savefig(draft, metadata={"Date": None} if extension == "svg" else None)
                announce(path)
                section.pictures.append(Picture(title, path, stand_ins))
            if possible:
                sections.append(section)
    return sections
