"""Sets two result files side by side: two machines, or before and after a change."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import pandas

from particlebench.cases import first_row, prepare, run_names
from particlebench.change import NOT_COMPARABLE, NOT_COMPARED, on_one_machine
from particlebench.cli import InputError
from particlebench.comparison import compare, pair_sources
from particlebench.comparison_text import Markdown, PlainText, blocks, regression_line
from particlebench.conclusion import overall
from particlebench.labels import counted, show
from particlebench.results import read_results, tell_machines_apart

FORMS = {"text": PlainText(), "markdown": Markdown()}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="compare", description=__doc__,
        epilog="Example: scripts/compare before/results.csv after/results.csv --fail-above 5%")
    parser.add_argument("old", type=Path, metavar="OLD", help="a results.csv, or its folder")
    parser.add_argument("new", type=Path, metavar="NEW", help="the one to judge against it")
    parser.add_argument("--format", choices=FORMS, default="text", help="default: text")
    parser.add_argument("--markdown", dest="format", action="store_const", const="markdown",
                        help="the same as --format markdown")
    parser.add_argument("--by", choices=["time", "ratio"],
                        help="default: time, but ratio where drift could pass for a change")
    parser.add_argument("--fail-above", metavar="PERCENT",
                        help="exit 1 if a case newly fails, or is slower by more than this (such "
                             "as 5%%) and by more than the noise")
    for side in ("old", "new"):
        parser.add_argument(f"--{side}-source", metavar="TEXT", default="",
                            help=f"use only {side.upper()}'s rows with this in their machine, "
                                 "compiler, build or label")
    return parser


def _fraction(percentage: str) -> float:
    # A bare 0.05 could mean 5% or 0.05%.
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+) ?%|0|[1-9]\d*\.?\d*", percentage):
        raise InputError(f"--fail-above takes a percentage such as 5%, not {percentage!r}")
    return float(percentage.rstrip("%")) / 100


def _choose(results: pandas.DataFrame, path: Path, wanted: str) -> pandas.DataFrame:
    rows = prepare(results)
    if repeats := len(results) - len(rows):
        print(f"note: left out {counted(repeats, 'row')} of {path} whose case comes again later",
              file=sys.stderr)
    if not wanted:
        return rows
    chosen = rows[["source", "machine", "compiler", "build", "label"]].eq(wanted).any(axis=1)
    if not chosen.any():
        chosen = rows["source"].str.contains(wanted, case=False, regex=False)
    if not chosen.any():
        raise InputError(f"{path} has no source like {wanted!r}; it has "
                         + "; ".join(rows["source"].unique()))
    return rows[chosen]


def main(argv: Sequence[str]) -> int:
    options = _parser().parse_args(argv)
    allowed = None if options.fail_above is None else _fraction(options.fail_above)
    paths = options.old, options.new
    old, new = map(_choose, tell_machines_apart([read_results([path]) for path in paths]), paths,
                   (options.old_source, options.new_source))
    pairs = pair_sources(old, new)
    names = run_names([[path] for path in paths])
    old, new = (rows.assign(name=f"{run} / " + rows["name"] if rows["name"].nunique() > 1 else run)
                for rows, run in zip((old, new), names))
    comparisons = []
    for before, after in pairs:
        sides = old[old["source"] == before], new[new["source"] == after]
        # A slower machine is a finding, but no regression.
        by_time = allowed is None and not on_one_machine(*map(first_row, sides))
        comparisons.append(compare(*sides, options.by or ("time" if by_time else None)))
    changes = [(one, change) for one in comparisons for change in one.changes]
    checked = any(change.verdict not in (NOT_COMPARED, NOT_COMPARABLE) for _, change in changes)

    form = FORMS[options.format]
    output = [block for one in comparisons for block in blocks(one, form)]
    for side, rows, paired in zip(("old", "new"), (old, new), zip(*pairs)):
        unpaired = rows.loc[~rows["source"].isin(paired), "source"].value_counts(sort=False)
        if not unpaired.empty:
            output += [form.heading(f"Sources only in the {side} file", 2), form.items(
                [f"{source}: {counted(count, 'case')}" for source, count in unpaired.items()])]
    regressions = []
    if allowed is not None and checked:
        regressions = [regression_line(one, change) for one, change in changes
                       if change.regressed(allowed)]
        output.append(form.heading(
            f"{counted(len(regressions), 'regression')} above {allowed * 100:g}%", 2))
        output += [form.items(regressions)] if regressions else []
    output += [form.paragraph(f"Overall, {result.sentence()}")
               for result in map(overall, comparisons) if result]
    show("\n\n".join(output))
    if not changes:
        raise InputError("the files share no case, so there is nothing to compare")
    if allowed is not None and not checked:
        raise InputError("the files have no comparable case, so --fail-above has nothing to check")
    return 1 if regressions else 0
