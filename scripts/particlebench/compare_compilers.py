"""Measures the strategies under several compilers and flags, taking turns inside one run."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from particlebench import build_report, checkout
from particlebench.cli import run
from particlebench.install.sources import cmake_settings
from particlebench.output_files import replacing
from particlebench.results import read_results
from particlebench.work import is_fast_math


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="compare-compilers",
        description=__doc__,
        epilog="Flags after -- go to `particlebench run`; with none, it runs the preset eight. "
        "Example: compare-compilers --compiler g++ --compiler clang++-19 --flags=O2 --flags=lto "
        "--out cmp -- --live 2500",
    )
    parser.add_argument("--compiler", action="append", help="repeatable; default: all installed")
    parser.add_argument(
        "--flags",
        action="append",
        help="repeatable: literal flags, or a name such as O2, avx2 or lto, or all; default: O3",
    )
    parser.add_argument("--out", type=Path, required=True, help="folder for the results")
    parser.add_argument("--with", dest="sources", action="append", type=Path, default=[],
                        metavar="FILE", help="a source file with your own strategy")
    parser.add_argument("--cache", type=Path, help="folder for the builds")
    return parser


def installed_compilers() -> list[str]:
    """One name for each distinct g++, clang++ and cl on PATH, with its version where it has one."""
    names: dict[str, str] = {}
    for folder in map(Path, os.get_exec_path()):
        for program in sorted([*folder.glob("*++*"), *folder.glob("cl.exe")], reverse=True):
            name = program.name.removesuffix(".exe")
            if re.fullmatch(r"(g|clang)\+\+(-\d+)?|cl", name) and program.exists():
                names.setdefault(os.path.realpath(program), name)
    return sorted(set(names.values()))


def _report(results: Path) -> bool:
    """Prints the comparison, and returns whether the checksums agree."""
    rows = read_results([results]).to_dict("records")
    print(*build_report.percentage_tables(rows), sep="\n")
    print(*build_report.ranking_changes(rows), sep="\n")
    disagreements = build_report.checksum_disagreements(rows)
    if disagreements:
        print("\nChecksums DIFFER between builds for", ", ".join(disagreements))
    else:
        print("\nChecksums agree across the builds.")
    for name in sorted({row["build"] for row in rows if is_fast_math(row)}):
        print(f"Excepted: {name} is fast-math, and was checked by its counts alone.")
    return not disagreements


def main(argv: Sequence[str]) -> int:
    split = argv.index("--") if "--" in argv else len(argv)
    arguments = _parser().parse_args(argv[:split])
    if arguments.cache:
        os.environ["PARTICLEBENCH_CACHE"] = str(arguments.cache)
    program = checkout.program_in(
        checkout.SCRIPTS.parents[1] / "bin" if checkout.IS_INSTALLED else checkout.BUILD)
    if not checkout.IS_INSTALLED and (status := checkout.build(cmake_settings(), "particlebench")):
        return status
    compilers = arguments.compiler or installed_compilers()
    flags = [f"--out={arguments.out}", *(f"--compiler={name}" for name in compilers),
             *(f"--flags={flags}" for flags in arguments.flags or []),
             *(f"--with={source}" for source in arguments.sources), *argv[split + 1:]]
    with TemporaryFile() as file:
        status = checkout.measure(program, flags, file)
        file.seek(0)
        output = file.read().decode()
    out = arguments.out
    if status > 1 or "--dry-run" in argv:
        print(output, end="")
        return status
    rankings = out / "rankings.txt"
    with replacing(rankings) as draft:
        draft.write_text(output, encoding="utf-8")
    agreed = _report(out / "results.csv")
    print(f"Each build's own ranking is in {rankings}")
    return 0 if agreed and status == 0 else 1


if __name__ == "__main__":
    run(main)
