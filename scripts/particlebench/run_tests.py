"""Installs what is missing, builds the program and the tests, and runs them."""

import argparse
import importlib.util
import sys
from collections.abc import Sequence

from particlebench import checkout
from particlebench.children import run_to_its_end
from particlebench.install import needs
from particlebench.install.interpreters import require_python_with
from particlebench.install.sources import provide


def main(argv: Sequence[str]) -> int:
    argparse.ArgumentParser(prog="test", description=__doc__).parse_args(argv)
    settings = provide(needs.TEST)
    require_python_with([*needs.BENCH.modules, "pytest"])
    settings += ["--preset=test", "-DPARTICLEBENCH_WITH=", "-DPARTICLEBENCH_TEST_ALL_TARGETS=OFF"]
    ctest = ["ctest", "--preset", "test", "--parallel", checkout.jobs()]
    pytest = [sys.executable, "-m", "pytest", "-q"]
    if importlib.util.find_spec("xdist"):
        pytest += ["--numprocesses", checkout.jobs()]
    return (checkout.build(settings, "all")
            or run_to_its_end(ctest, cwd=checkout.ROOT)
            or run_to_its_end(pytest, cwd=checkout.ROOT))
