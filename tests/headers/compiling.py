"""Compiles a few lines against the headers, as a game would."""

import os
import platform
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads what GCC prints")
only_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86 flags")
needs_avx2 = pytest.mark.skipif(
    sys.platform != "linux" or "avx2" not in Path("/proc/cpuinfo").read_text(), reason="runs AVX2")

PRELUDE = """
#include <cstdio>
#include <particlebench/containers/soa_simd.hpp>
#include <particlebench/bench/kernels.hpp>
#include <particlebench/math.hpp>
#include <particlebench/bench/particle.hpp>
namespace pb = particlebench;
"""


def compiler(*arguments):
    command = [*shlex.split(os.environ.get("CXX", "g++")), "-std=c++20",
               *(f"-I{ROOT}/{part}/include"
                 for part in ("strategies", "harness", "harness/measured"))]
    return subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True)


def built(*arguments):
    result = compiler(*arguments)
    assert result.returncode == 0, result.stderr


def program_from(folder, *arguments):
    built(*arguments, "-o", folder / "program")
    return folder / "program"


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


def output_of(folder, *arguments):
    result = run(program_from(folder, *arguments))
    assert result.returncode == 0, result.stderr
    return result.stdout


def source(folder, name, text):
    (folder / name).write_text(PRELUDE + text)
    return folder / name
