"""Packs the program for another Linux machine, with the cases that the other flags ask for."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from particlebench.cli import InputError
from particlebench.targets.archive import pack, save
from particlebench.targets.toolchains import TARGETS


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="package", description=__doc__, allow_abbrev=False,
        usage="%(prog)s --target TARGET --out FILE [alloc] [the flags of run, or of alloc]",
        epilog="Example: package --target arm64 --preset eight --out bench.tar.gz")
    parser.add_argument("--target", choices=TARGETS, required=True)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .tar.gz")
    given, flags = parser.parse_known_args(argv)
    if given.out.is_dir() or not given.out.parent.is_dir():
        raise InputError(f"--out needs a file's name in a folder that exists, not '{given.out}'")
    archive = pack(TARGETS[given.target], flags)
    save(archive, given.out)
    print(f"Wrote {given.out}. On the machine, unpack it with tar, and then run:", file=sys.stderr)
    print("particlebench/particlebench", *archive.command,
          "--config particlebench/sweep.json --out results")
    return 0
