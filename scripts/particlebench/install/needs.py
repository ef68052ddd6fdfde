"""What each command needs. apt.json, vcpkg.json and environment.yml are the other lists."""

import json
import platform
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Needs:
    apt: list[str]
    homebrew: list[str]
    modules: list[str]  # as Python imports them
    debian_only: list[str]


def apt_packages(*groups: str) -> list[str]:
    listed = json.loads(Path(__file__).with_name("apt.json").read_bytes())
    return [name for group in groups for name in listed[group].split()]


# GCC and Clang have SIMD of their own for these.
_HIGHWAY = [] if platform.machine() in ("x86_64", "aarch64") else ["highway"]

BENCH = Needs(
    apt=apt_packages("tools", "libraries", "peers", "mallocs", "plots", *_HIGHWAY),
    homebrew="""cmake ninja google-benchmark boost nlohmann-json cli11 libuv icu4c
        fast_float""".split(),
    modules=["pandas", "matplotlib", "yaml"],
    debian_only=[])

TEST = Needs(
    apt=BENCH.apt + apt_packages("tests", "highway"),
    homebrew=[*BENCH.homebrew, "googletest", "tbb", "highway"],
    modules=[*BENCH.modules, "pytest", "xdist"],
    # For the test of the HTML report. Ubuntu's Chromium is a snap: too much to install unasked.
    debian_only=apt_packages("browser"),
)

PYPI_NAMES = {"yaml": "pyyaml", "xdist": "pytest-xdist"}
