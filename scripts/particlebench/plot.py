"""Draws result files, and writes a report.html that holds everything."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas

from particlebench.cases import prepare
from particlebench.charts.gallery import KINDS, write_charts
from particlebench.charts.style import with_looks
from particlebench.charts.sweep import AXES
from particlebench.cli import InputError
from particlebench.columns import FAILED_STATUSES
from particlebench.comparison_text import PlainText
from particlebench.conclusion import conclude
from particlebench.files import replacing
from particlebench.labels import counted, printable, show
from particlebench.report.answer import read_answers
from particlebench.report.page import render_report
from particlebench.results import read_results


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="plot", description=__doc__,
        epilog="Example: scripts/plot sweep --x dt --strategy swap-vector,free-list")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE",
                        help="a results.csv from `run` or `alloc`, or its folder")
    parser.add_argument("--out", type=Path, metavar="DIR",
                        help="default: plots/ beside the first file")
    parser.add_argument("--format", choices=["png", "svg"], default="png", help="default: png")
    parser.add_argument("--x", choices=AXES, metavar="AXIS",
                        help=f"draw only the line charts over one of: {', '.join(AXES)}")
    parser.add_argument("--y", choices=["time", "ratio"], default="time",
                        help="what line charts show; ratio is to the baseline; default: time")
    parser.add_argument("--strategy", metavar="LIST", help="draw only these, separated by commas")
    parser.add_argument("--max-charts", type=int, metavar="N",
                        help="the most of each kind; default: 1 to 6, or 12 with --x")
    parser.add_argument("--quiet", action="store_true", help="do not list the charts")
    return parser


def _announce(path: Path) -> None:
    print(path, flush=True)


def _only(rows: pandas.DataFrame, names: str) -> pandas.DataFrame:
    """A name with no parameter stands for all of its forms."""
    full = rows["strategy"].str.lower()
    bare = full.str.replace(r"[:@#].*", "", regex=True)
    wanted = [name.strip().lower() for name in names.split(",")]
    if unknown := [name for name in wanted if name not in {*full, *bare}]:
        raise InputError(f"the results have no strategy {unknown[0]!r}; they have "
                         + printable(", ".join(rows["strategy"].unique()[:60])))
    return rows[full.isin(wanted) | bare.isin(wanted)]


def main(argv: Sequence[str]) -> int:
    options = _parser().parse_args(argv)
    if options.max_charts is not None and options.max_charts < 0:
        raise InputError("--max-charts must be 0 or more")
    results = read_results(options.files)
    rows = with_looks(prepare(results))
    drawn = rows if options.strategy is None else _only(rows, options.strategy)
    if options.y == "ratio":
        drawn = drawn.assign(line_ns=float("nan"))
    kinds = [replace(kind, limit=12) for kind in KINDS if kind.name == options.x] or KINDS
    if options.x and kinds[0].plan(drawn).choose(0)[1] == 0:
        raise InputError(f"the results have no two cells that differ only in {options.x}")
    first = options.files[0]
    folder = options.out or (first if first.is_dir() else first.parent) / "plots"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error

    sections = write_charts(drawn, folder, options.format, kinds, options.max_charts,
                            (lambda _: None) if options.quiet else _announce)
    notes = []
    if repeats := len(results) - len(rows):
        notes.append(f"left out {counted(repeats, 'row')} whose case comes again in the same file")
    conclusion = conclude(rows)
    report = folder / "report.html"
    page = render_report(rows, sections, notes, read_answers(options.files), conclusion)
    with replacing(report) as draft:
        draft.write_text(page, encoding="utf-8")
    print(f"The charts and every figure: {report}" if options.quiet else report,
          file=sys.stderr if options.quiet else sys.stdout, flush=True)

    if left_out := sum(section.possible - len(section.pictures) for section in sections
                       if section.kind.name in AXES or not options.quiet):
        notes.append(f"plot --max-charts N draws more; {left_out:,} are left out")
    if any(picture.has_stand_ins for section in sections for picture in section.pictures):
        notes.append("a PNG spells a letter that its font lacks as [U+...]; --format svg has it")
    if failures := int(rows["status"].isin(FAILED_STATUSES).sum()):
        notes.append(f"the report lists {counted(failures, 'failed case')}, not drawn")
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    if conclusion:
        form = PlainText()
        show("\n\n".join(["\n" + form.heading(conclusion.heading, 3), form.table(conclusion.table),
                          form.items(conclusion.notes), form.paragraph(conclusion.last_line)]))
    return 0
