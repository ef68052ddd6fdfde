"""Configures the program with clang-cl, on empty stand-ins for what vcpkg installs."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# Clang is clang-cl when it is called by that name.
CLANG = shutil.which("clang-19")
pytestmark = pytest.mark.skipif(not CLANG or sys.platform != "linux", reason="needs clang-cl")

FILES = ["include/hwy/highway.h", "include/uv.h", "include/fast_float/fast_float.h",
         "include/plf_colony.h", "lib/uv.lib"]
TARGETS = ["benchmark::benchmark", "Boost::headers", "nlohmann_json::nlohmann_json", "CLI11::CLI11"]


def run(*command):
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def configure(folder, compiler_id):
    """Returns each source file's command, on a CPU with AVX-512."""
    installed = folder / "installed"
    for name in FILES:
        write(installed / name)
    for target in TARGETS:
        # The program links its own builds with this library.
        kind = "UNKNOWN" if target.startswith("benchmark") else "INTERFACE"
        package = target.partition(":")[0]
        stem = installed / "share" / package / package
        write(Path(f"{stem}Config.cmake"), f"add_library({target} {kind} IMPORTED)\n"
              f"set_property(TARGET {target} PROPERTY IMPORTED_LOCATION {package}.lib)")
        write(Path(f"{stem}ConfigVersion.cmake"), "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
    (folder / "clang-cl").symlink_to(CLANG)
    (folder / "checkout").symlink_to(ROOT)
    settings = {
        "CMAKE_SYSTEM_NAME": "Windows", "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CXX_COMPILER": folder / "clang-cl", "CMAKE_PREFIX_PATH": installed,
        "CMAKE_PROJECT_INCLUDE": write(folder / "id.cmake",
                                       f"set(CMAKE_CXX_COMPILER_ID {compiler_id})"),
        # Without Microsoft's libraries, nothing can be linked or run.
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
        "CMAKE_USER_MAKE_RULES_OVERRIDE": write(
            folder / "ar.cmake", 'set(CMAKE_CXX_CREATE_STATIC_LIBRARY "ar qc <TARGET> <OBJECTS>")'),
        **dict.fromkeys(["CMAKE_AR", "CMAKE_LINKER", "CMAKE_RC_COMPILER"], shutil.which("true")),
        "PARTICLEBENCH_ARCH": "native", "HAVE_CPU_FEATURE_40": 1, "HAVE_CPU_FEATURE_41": 1,
    }
    run("cmake", "-S", folder / "checkout", "-B", folder / "build", "-G", "Ninja",
        *(f"-D{name}={value}" for name, value in settings.items()))
    entries = json.loads((folder / "build/compile_commands.json").read_text(encoding="utf-8"))
    return {entry["file"]: shlex.split(entry["command"]) for entry in entries}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("users") / "First Last"


@pytest.fixture(scope="module")
def commands(home):
    return configure(home, "Clang")


def command_for(commands, ending):
    [words] = [words for file, words in commands.items() if file.endswith(ending)]
    return words


def test_clang_cl_takes_every_flag(commands, home):
    source = write(home / "throws.cpp", "static_assert(__cplusplus == 202002);\n"
                   "void fail() { throw 1; }\n")
    for words in {tuple(word for word in words[:words.index("-c")]
                        if not word.startswith(("/Fo", "/Fd", "-I")))
                  for words in commands.values()}:
        run(*words, "/WX", "/Zs", "--", source)


def test_the_measured_code_gets_its_flags(commands):
    words = command_for(commands, "particlebench-factsRelease.cpp")
    assert {"/O2", "/Ob3", "/arch:AVX512", "/EHsc", "/clang:-ffp-contract=off"} <= set(words)
    assert "/Ob2" not in words
    assert "/arch:AVX512" not in command_for(commands, "commands/main.cpp")


def test_msvc_stops_at_avx2_as_highway_does(tmp_path):
    command = command_for(configure(tmp_path, "MSVC"), "particlebench-factsRelease.cpp")
    assert "/arch:AVX2" in command


def test_a_peer_is_found_where_vcpkg_puts_it(commands, home):
    words = command_for(commands, "particlebench-factsRelease.cpp")
    assert "plf::colony" in (home / "build/harness/generated/configured.hpp").read_text()
    assert any(word.endswith(str(home / "installed/include")) for word in words)


def test_what_runs_first_is_compiled_alone(commands):
    """MSVC refuses init_seg after another initialiser, and benchmark.h has one."""
    first = [path for path in (ROOT / "harness/os/windows").glob("*.cpp")
             if "PARTICLEBENCH_RUN_FIRST" in path.read_text(encoding="utf-8")]
    assert first and all(command_for(commands, f"windows/{path.name}") for path in first)


def test_no_port_needs_autotools_which_fail_on_a_path_with_a_space(commands, home):
    ports = json.loads((ROOT / "vcpkg.json").read_text(encoding="utf-8"))["dependencies"]
    assert "icu" not in ports and "tbb" not in ports  # whose default features include hwloc
    assert re.search(r"\bicu\.lib", (home / "build/build.ninja").read_text(encoding="utf-8"))
