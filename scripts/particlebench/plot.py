"""Draws result files, and writes a report.html that holds everything."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from particlebench.cases import prepare
from particlebench.charts.gallery import write_charts
from particlebench.cli import InputError, run
from particlebench.columns import FAILED_STATUSES
from particlebench.labels import counted
from particlebench.output_files import replacing
from particlebench.report.answer import read_answer
from particlebench.report.page import render_report
from particlebench.results import read_results

FORMATS = ["png", "svg"]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="plot", description=__doc__,
        epilog="Example: scripts/plot mine/results.csv results/2004/results.csv --out plots")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE",
                        help="a results.csv from `run` or `alloc`, or its folder")
    parser.add_argument("--out", type=Path, metavar="DIR",
                        help="default: plots/ beside the first file")
    parser.add_argument("--format", choices=FORMATS, help="write only this one; default: both")
    parser.add_argument("--max-charts", type=int, metavar="N",
                        help="the most of each kind; default: 12 rankings, 3 or 4 of the others")
    parser.add_argument("--quiet", action="store_true", help="name the report alone")
    return parser


def _announce(path: Path) -> None:
    print(path, flush=True)


def main(argv: Sequence[str]) -> int:
    options = _parser().parse_args(argv)
    if options.max_charts is not None and options.max_charts < 0:
        raise InputError("--max-charts must be 0 or more")
    results = read_results(options.files)
    rows = prepare(results)
    first = options.files[0]
    folder = options.out or (first if first.is_dir() else first.parent) / "plots"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error

    formats = [options.format] if options.format else FORMATS
    sections = write_charts(rows, folder, formats, options.max_charts,
                            (lambda _: None) if options.quiet else _announce)
    notes = []
    if repeats := len(results) - len(rows):
        notes.append(f"left out {counted(repeats, 'row')} whose case comes again later; "
                     "runs with different --label stay apart")
    report = folder / "report.html"
    page = render_report(rows, sections, notes, read_answer(options.files, results))
    with replacing(report) as draft:
        draft.write_text(page, encoding="utf-8")
    print(f"The charts and every figure: {report}" if options.quiet else report)

    if not options.quiet:
        notes += [section.omission() for section in sections if section.omission()]
    if any(picture.has_stand_ins for section in sections for picture in section.pictures):
        notes.append("the PNGs spell letters that their font lacks as [U+...]; the SVGs have them")
    if failures := int(rows["status"].isin(FAILED_STATUSES).sum()):
        notes.append(f"the report lists {counted(failures, 'failed case')}, not drawn")
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    run(main)
