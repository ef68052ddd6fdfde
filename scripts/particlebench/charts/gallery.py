"""Draws every kind of chart that the rows support, and writes the files."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib.style
import pandas
from matplotlib.figure import Figure

from particlebench.cases import doubts
from particlebench.charts import frame_parts, frame_tails, heat_map, live_count, memory, \
    particle_size, ranking, style, winners
from particlebench.charts.chart import Plan
from particlebench.charts.glyphs import spell_out_missing_letters
from particlebench.labels import slug
from particlebench.output_files import replacing


@dataclass(frozen=True)
class Kind:
    name: str
    heading: str
    plan: Callable[[pandas.DataFrame], Plan]
    limit: int


KINDS = [
    Kind("frame", "Where the frame goes", frame_parts.plan, 6),
    Kind("ranking", "Rankings", ranking.plan, 12),
    Kind("live", "Time against live count", live_count.plan, 3),
    Kind("size", "Time against particle size", particle_size.plan, 3),
    Kind("winners", "Winners over size and count", winners.plan, 3),
    Kind("tails", "Frame tails", frame_tails.plan, 4),
    Kind("memory", "Memory", memory.plan, 4),
    Kind("compilers", "Compilers", heat_map.plan_builds, 4),
    Kind("machines", "Machines", heat_map.plan_machines, 4),
]


@dataclass(frozen=True)
class Picture:
    title: str
    path: Path
    frame_seconds: float  # of a typical strategy in it
    has_stand_ins: bool


@dataclass
class Section:
    """The charts of one kind that were written."""

    kind: Kind
    possible: int
    pictures: list[Picture] = field(default_factory=list)

    def omission(self) -> str:
        if len(self.pictures) == self.possible:
            return ""
        return (f"drew {len(self.pictures)} of {self.possible:,} {self.kind.name} charts; "
                "--max-charts raises the limit")


def _unique(stem: str, taken: set[str]) -> str:
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name


def _save(figure: Figure, stem: Path, formats: Sequence[str],
          announce: Callable[[Path], None]) -> bool:
    """Returns whether some letters needed stand-ins. The SVG comes first, since it needs none."""
    stand_ins = False
    for extension in sorted(formats, reverse=True):
        path = stem.with_suffix(f".{extension}")
        stand_ins = extension == "png" and spell_out_missing_letters(figure)
        with replacing(path) as draft:
            figure.savefig(draft, metadata={"Date": None} if extension == "svg" else None)
        announce(path)
    return stand_ins


def write_charts(rows: pandas.DataFrame, folder: Path, formats: Sequence[str], limit: int | None,
                 announce: Callable[[Path], None]) -> list[Section]:
    """`limit` replaces each kind's own."""
    sections = []
    taken: set[str] = set()
    several_sources = rows["source"].nunique() > 1
    with matplotlib.style.context(["default", style.RC_PARAMS]), warnings.catch_warnings():
        # A label in a script that the font lacks still reads properly in the SVG and the report.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for kind in KINDS:
            plan = kind.plan(rows)
            groups, possible = plan.choose(kind.limit if limit is None else limit)
            section = Section(kind, possible)
            for group in groups:
                title = plan.title(group)
                figure = plan.draw(group, f"{title}\n{doubts(group)}")
                subject = title if several_sources else title.split("\n")[0]
                stem = _unique(slug(f"{kind.name} {subject}"), taken)
                stand_ins = _save(figure, folder / stem, formats, announce)
                section.pictures.append(Picture(title, folder / f"{stem}.{formats[0]}",
                                                (group["seconds"] / group["loops"]).median(),
                                                stand_ins))
            if possible:
                sections.append(section)
    return sections
