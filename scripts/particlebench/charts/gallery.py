"""Draws every kind of chart that the rows support, and writes the files."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib.style
import pandas

from particlebench.cases import doubts
from particlebench.charts import frame_tails, heat_map, live_count, memory, particle_size, \
    ranking, style, winners
from particlebench.charts.chart import Plan
from particlebench.labels import slug


@dataclass(frozen=True)
class Kind:
    name: str
    heading: str
    plan: Callable[[pandas.DataFrame], Plan]
    limit: int


KINDS = [
    Kind("ranking", "Rankings", ranking.plan, 12),
    Kind("live", "Time against live count", live_count.plan, 3),
    Kind("size", "Time against particle size", particle_size.plan, 3),
    Kind("winners", "Winners over size and count", winners.plan, 3),
    Kind("tails", "Frame tails", frame_tails.plan, 4),
    Kind("memory", "Time against memory", memory.plan, 4),
    Kind("compilers", "Compilers", heat_map.plan_builds, 4),
    Kind("machines", "Machines", heat_map.plan_machines, 4),
]


@dataclass
class Section:
    """The charts of one kind that were written."""

    kind: Kind
    possible: int
    pictures: list[tuple[str, Path]] = field(default_factory=list)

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
                for extension in formats:
                    path = folder / f"{stem}.{extension}"
                    figure.savefig(path, metadata={"Date": None} if extension == "svg" else None)
                    announce(path)
                section.pictures.append((title, folder / f"{stem}.{formats[0]}"))
            if possible:
                sections.append(section)
    return sections
