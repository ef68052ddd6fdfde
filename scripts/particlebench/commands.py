"""Starts one of the commands, under a Python that has what it imports."""

import importlib
import shutil
from collections.abc import Sequence

from particlebench.cli import InputError
from particlebench.install.interpreters import prefer_python_with, require_python_with

# What each cannot start without. Those that build install their own.
NEEDED_MODULES: dict[str, list[str]] = {
    "bench": [], "test": [], "package": [], "plot": ["pandas", "matplotlib"], "compare": ["pandas"],
    "compare-compilers": [], "import-effect": [], "import-heaptrack": []}
MODULES = {"test": "run_tests", "store-effects": "effects.store", "on": "targets.on"}


def main(argv: Sequence[str]) -> int:
    if not argv or argv[0] not in {*NEEDED_MODULES, *MODULES}:
        raise InputError(f"the first word must be one of {', '.join(NEEDED_MODULES)}")
    return start(argv[0], argv[1:])


def start(name: str, argv: Sequence[str]) -> int:
    if name in ("on", "package") and not shutil.which("apt-get"):
        raise InputError("building for another machine needs Debian's packages, and so apt")
    require_python_with(NEEDED_MODULES.get(name, []))
    if name == "import-effect":
        prefer_python_with(["yaml"])
    module = MODULES.get(name, name.replace("-", "_"))
    status: int = importlib.import_module(f"particlebench.{module}").main(argv)
    return status
