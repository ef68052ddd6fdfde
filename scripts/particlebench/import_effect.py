"""Prints one particlebench workload from effect files, scenes or a project's folder."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from particlebench.effects.detect import FORMATS
from particlebench.effects.project import default_name, import_workload

EXAMPLE = """examples:
  import-effect fire.pex > fire.json
  import-effect my-game/ > my-game.json
  particlebench run --workload fire.json"""


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="import-effect",
                                     description=__doc__,
                                     epilog=EXAMPLE,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "paths", metavar="PATH", type=Path, nargs="+", help=f"{FORMATS}, or a folder to search")
    paths: list[Path] = parser.parse_args(argv).paths
    sys.stdout.write(import_workload(default_name(paths), paths))
    return 0
