"""Measures the strategies under several compilers and flags, taking turns inside one run."""

import argparse
import os
import re
import time
from collections.abc import Sequence
from pathlib import Path

from particlebench import checkout
from particlebench.install import needs
from particlebench.install.interpreters import require_python_with
from particlebench.install.sources import provide


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="compare-compilers",
        description=__doc__,
        epilog="Flags after -- go to `particlebench run`; with none, it runs the preset eight. "
        "Example: compare-compilers --compiler g++ --compiler clang++-19 --flags=O2 --flags=lto "
        "--out cmp -- --live 2500")
    parser.add_argument("--compiler", action="append", help="repeatable; default: all installed")
    parser.add_argument(
        "--flags",
        action="append",
        help="repeatable: literal flags, or a name such as O2, avx2 or lto, or all; default: O3")
    parser.add_argument("--out", type=Path, help="default: a new folder in results/local",
                        default=time.strftime(checkout.NEW_RESULTS, time.gmtime()))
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


def main(argv: Sequence[str]) -> int:
    split = argv.index("--") if "--" in argv else len(argv)
    arguments = _parser().parse_args(argv[:split])
    if arguments.cache:
        os.environ["PARTICLEBENCH_CACHE"] = str(arguments.cache)
    folder = checkout.SCRIPTS.parents[1] / "bin" if checkout.IS_INSTALLED else checkout.BUILD
    if not checkout.IS_INSTALLED and (
            status := checkout.build(provide(needs.BENCH), "particlebench")):
        return status
    require_python_with(needs.BENCH.modules)
    compilers = arguments.compiler or installed_compilers()
    return checkout.measure(checkout.program_in(folder), [
        f"--out={arguments.out}", *(f"--compiler={name}" for name in compilers),
        *(f"--flags={flags}" for flags in arguments.flags or []),
        *(f"--with={source}" for source in arguments.sources), *argv[split + 1:]])
