"""Where things are in a checkout, and how it is built."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from particlebench.children import run_logged

SCRIPTS = Path(__file__).resolve().parent.parent
ROOT = SCRIPTS.parent
BUILD = ROOT / "build"
IS_INSTALLED = (SCRIPTS / "source").is_dir()
INSTALL_LOG = BUILD / "install.log"


def program_in(folder: Path, name: str = "particlebench") -> Path:
    return folder / (f"{name}.exe" if sys.platform == "win32" else name)


def jobs() -> str:
    """Compilers to run at once: one for each CPU that this process may use."""
    if sys.platform == "linux":
        return str(len(os.sched_getaffinity(0)))
    return str(os.cpu_count() or 1)


def build(settings: Sequence[str], target: str) -> int:
    """Returns CMake's status. Standard output is left to the results."""
    # Under MSVC, CMake would choose Debug, and vcpkg its debug libraries, before we could say.
    configure = ["cmake", "-S", str(ROOT), "-B", str(BUILD), "-G", "Ninja", "--log-level=WARNING",
                 "-DCMAKE_BUILD_TYPE=Release"]
    log = BUILD / "build.log"
    if not program_in(BUILD).exists() or target != "particlebench":
        print(f"Building. The log is {log}", file=sys.stderr)
    return run_logged([*configure, *settings], log) or run_logged(
        ["cmake", "--build", BUILD, "--target", target, "--parallel", jobs()], log)
