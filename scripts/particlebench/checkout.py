"""Where things are in a checkout, and how it is built."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from particlebench.children import run_logged, run_to_its_end

SCRIPTS = Path(__file__).resolve().parent.parent
ROOT = SCRIPTS.parent
BUILD = ROOT / "build"
IS_INSTALLED = not (SCRIPTS / "bench").exists()
INSTALL_LOG = BUILD / "install.log"
NEW_RESULTS = "results/local/%Y%m%d-%H%M%S"
CALL_BACK = [f"--scripts={sys.executable}", f"--scripts={SCRIPTS}"]
CONTROL_GROUP = Path("/sys/fs/cgroup")


def program_in(folder: Path, name: str = "particlebench") -> Path:
    return folder / (f"{name}.exe" if sys.platform == "win32" else name)


def jobs() -> str:
    """Compilers to run at once: one for each CPU that this process may use."""
    if sys.platform != "linux":
        return str(os.cpu_count() or 1)
    cpus = len(os.sched_getaffinity(0))
    # A container's quota, in either version of control groups. The program is not built yet.
    files = [CONTROL_GROUP / name
             for name in ("cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")]
    limit = " ".join(file.read_text(encoding="ascii") for file in files if file.exists()).split()
    if len(limit) == 2 and limit[0].isdigit():
        cpus = min(cpus, max(1, int(limit[0]) // int(limit[1])))
    return str(cpus)


def build(settings: Sequence[str], target: str, folder: Path | None = None) -> int:
    """Returns CMake's status. Standard output is left to the results."""
    folder = folder or BUILD
    # Under MSVC, CMake would choose Debug, and vcpkg its debug libraries, before we could say.
    configure = ["cmake", "-S", str(ROOT), "-B", str(folder), "-G", "Ninja", "--log-level=WARNING",
                 "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS="]
    # CXX and CXXFLAGS are for the measured code. The rest must link with the system's libraries.
    compiler = re.sub(r"\s-stdlib=\S+", "", os.environ.get("CXX", ""))
    log = folder / "build.log"
    if not program_in(folder).exists() or target != "particlebench":
        print(f"Building. The log is {log}", file=sys.stderr)
    return run_logged([*configure, *settings], log, {"CXX": compiler}) or run_logged(
        ["cmake", "--build", folder, "--target", target, "--parallel", jobs()], log)


def measure(program: Path, flags: Sequence[str]) -> int:
    """Runs the program, which calls the scripts back to import effects and to plot."""
    # The compiler of an earlier run, which CMake has kept, is no default for this one.
    if not os.environ.get("CXX") and not IS_INSTALLED and shutil.which("c++") and os.name != "nt":
        os.environ["CXX"] = "c++"
    return run_to_its_end([program, *CALL_BACK, *flags])
