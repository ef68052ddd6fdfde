"""Finds, or makes, a Python that has some modules, and starts the command again under it."""

import importlib.util
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from particlebench import checkout
from particlebench.children import run_to_its_end
from particlebench.cli import InputError
from particlebench.install.needs import PYPI_NAMES

_HAS_MODULES = """import importlib.util, sys
del sys.path[0]
sys.exit(sys.version_info < (3, 10) or not all(map(importlib.util.find_spec, sys.argv[1:])))"""


def _own_environment() -> Path:
    return checkout.program_in(
        checkout.BUILD / "venv" / ("Scripts" if sys.platform == "win32" else "bin"), "python")


def _is_enough(modules: Sequence[str]) -> bool:
    return all(map(importlib.util.find_spec, modules))


def _other_python_with(modules: Sequence[str]) -> Path | None:
    """The first on PATH is often a pyenv or virtualenv one, which cannot see the system's."""
    candidates = [_own_environment()]
    if sys.platform != "win32":
        candidates += [Path(folder, "python3") for folder in [*os.get_exec_path(), "/usr/bin"]]
    for python in dict.fromkeys(candidates):
        if os.access(python, os.X_OK) and subprocess.run(
                [str(python), "-c", _HAS_MODULES, *modules], capture_output=True).returncode == 0:
            return python
    return None


def prefer_python_with(modules: Sequence[str]) -> None:
    """Returns only if this Python has them, or none does."""
    if _is_enough(modules) or (python := _other_python_with(modules)) is None:
        return
    command = [str(python), str(checkout.SCRIPTS), *sys.argv[1:]]
    sys.stdout.flush()
    # On Windows, exec would give the prompt back while the command runs.
    if sys.platform != "win32":
        os.execv(python, command)
    sys.exit(run_to_its_end(command))


def _packages(modules: Sequence[str]) -> list[str]:
    return [PYPI_NAMES.get(module, module) for module in modules]


def require_python_with(modules: Sequence[str]) -> None:
    prefer_python_with(modules)
    if not _is_enough(modules):
        debian = " ".join(f"python3-{module}" for module in modules)
        raise InputError(f"found no Python with {', '.join(modules)}. Use pip install "
                         f"{' '.join(_packages(modules))}, or on Debian apt-get install {debian}")


def install_modules(modules: Sequence[str]) -> None:
    """Into an environment under build/, which leaves the system's Python alone."""
    if _is_enough(modules) or _other_python_with(modules):
        return
    python = _own_environment()
    print("Installing", *_packages(modules), "into", python.parent.parent, file=sys.stderr)
    if run_to_its_end([sys.executable, "-m", "venv", python.parent.parent], sys.stderr) == 0:
        run_to_its_end([python, "-m", "pip", "install", "--quiet", *_packages(modules)], sys.stderr)
