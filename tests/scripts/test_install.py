"""The driver of scripts/bench and scripts/test, against stand-ins for each package manager."""

import os
import platform
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from particlebench import bench, checkout
from particlebench.cli import InputError
from particlebench.install import apt, sources
from particlebench.install.needs import Needs

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
SAMPLES = Path(__file__).parent / "effects"


class Tools:
    def __init__(self, folder):
        self.folder = folder

    def add(self, name, body=""):
        path = self.folder / name
        path.write_text(f'#!/bin/sh\necho "{name} $*" >>"{self.folder}/calls"\n{body}\n')
        path.chmod(0o755)
        return path

    def calls(self, name):
        log = self.folder / "calls"
        lines = log.read_text().splitlines() if log.exists() else []
        return [line.removeprefix(f"{name} ") for line in lines if line.startswith(f"{name} ")]


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """Nothing else is on PATH, so no real package manager can be reached."""
    folder = tmp_path / "tools"
    folder.mkdir()
    (folder / "env").symlink_to("/usr/bin/env")
    monkeypatch.setenv("PATH", str(folder))
    for name in ("CONDA_PREFIX", "VCPKG_ROOT", "CXX"):
        monkeypatch.delenv(name, raising=False)
    found = Tools(folder)
    for name in ("cmake", "ninja", "apt-get"):
        found.add(name)
    found.add("id", "echo 0")
    return found


def debian(tools, installed, offered):
    tools.add("dpkg-query", "".join(f"echo installed {name}\n" for name in installed))
    policies = "".join(f'echo "{name}:\n  Installed: (none)\n  Candidate: 1.0"\n'
                       for name in offered)
    tools.add("apt-cache", policies + ("echo ' 500 main Packages'" if offered else ""))


def test_a_library_that_was_renamed_is_installed_and_then_found(tools):
    debian(tools, ["cmake"], ["cmake", "libtcmalloc-minimal4t64"])
    apt.install(["cmake", "libtcmalloc-minimal4"])
    assert tools.calls("apt-get")[-1].endswith("recommends libtcmalloc-minimal4t64")
    debian(tools, ["cmake", "libtcmalloc-minimal4t64"], ["cmake", "libtcmalloc-minimal4t64"])
    apt.install(["cmake", "libtcmalloc-minimal4"])
    assert len(tools.calls("apt-get")) == 2


def test_lists_are_fetched_when_there_are_none_and_not_for_what_the_release_lacks(tools, capfd):
    debian(tools, ["cmake"], ["cmake"])
    apt.install(["cmake", "libnew-dev"])
    assert tools.calls("apt-get") == [] and "no package libnew-dev" in capfd.readouterr().err
    debian(tools, [], [])
    apt.install(["cmake"])
    assert tools.calls("apt-get") == ["-qq update"]


NEEDS = Needs(apt=[], homebrew=["icu4c", "libuv"], modules=["json"], debian_only=[])


def test_homebrew_installs_only_what_is_missing(tools, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    with pytest.raises(InputError, match="no Homebrew"):
        sources.provide(NEEDS)
    tools.add("brew", "case $1 in list) echo icu4c@77 ;; --prefix) echo /brew/icu ;; esac")
    assert sources.provide(NEEDS) == ["-DICU_ROOT=/brew/icu"]
    assert "install libuv" in tools.calls("brew")


def test_homebrew_uses_the_newest_icu_installed_and_no_other_old_version(tools, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    tools.add("brew", "case $1 in list) echo icu4c@75 icu4c@76 libuv@0 ;; "
                      "--prefix) echo /opt/$2 ;; esac")
    assert sources.provide(NEEDS) == ["-DICU_ROOT=/opt/icu4c@76"]
    assert "install libuv" in tools.calls("brew")


def test_windows_uses_vcpkg_or_conda_and_says_what_it_lacks(tools, tmp_path, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    with pytest.raises(InputError, match="Native Tools"):
        sources.provide(NEEDS)
    tools.add("cl")
    with pytest.raises(InputError, match="no vcpkg"):
        sources.provide(NEEDS)
    toolchain = tmp_path / "scripts/buildsystems/vcpkg.cmake"
    toolchain.parent.mkdir(parents=True)
    toolchain.touch()
    monkeypatch.setenv("VCPKG_ROOT", str(tmp_path))
    assert sources.provide(NEEDS) == [f"-DCMAKE_TOOLCHAIN_FILE={toolchain}"]
    (tmp_path / "Library/include/benchmark").mkdir(parents=True)
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path))
    assert sources.provide(NEEDS) == [f"-DCMAKE_PREFIX_PATH={tmp_path}/Library"]


def test_bench_hands_on_its_flags_whole_and_builds_only_the_program(tools, tmp_path, monkeypatch):
    monkeypatch.setattr(checkout, "BUILD", tools.folder)
    monkeypatch.setattr(bench, "provide", lambda needs: [])
    tools.add("particlebench", f"printf '%s|' \"$@\" >'{tmp_path}/words'; exit 130")
    assert bench.main(["--with", "my model.cpp", "--label", "--help", ""]) == 130
    assert (tmp_path / "words").read_text().endswith("|--with|my model.cpp|--label|--help||")
    configure, build = tools.calls("cmake")
    # Without this, MSVC would measure a debug build.
    assert "-DCMAKE_BUILD_TYPE=Release" in configure and "--target particlebench " in build


@pytest.mark.skipif(sys.platform != "linux", reason="reads control groups")
@pytest.mark.parametrize("files", [{"cpu.max": "150000 100000"},
                                   {"cpu/cpu.cfs_quota_us": "5", "cpu/cpu.cfs_period_us": "10"}])
def test_a_build_keeps_within_a_containers_quota(tmp_path, monkeypatch, files):
    monkeypatch.setattr(checkout, "CONTROL_GROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(64))
    assert checkout.jobs() == "64"
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert checkout.jobs() == "1"


def test_ctrl_c_lets_the_program_save_its_results():
    child = ("import signal, sys, time\n"
             "signal.signal(signal.SIGINT, lambda *_: (time.sleep(0.6), sys.exit(130)))\n"
             "time.sleep(0.2), print(flush=True), time.sleep(60)")
    parent = ("import sys; from particlebench.children import run_to_its_end\n"
              "print(run_to_its_end([sys.executable, '-c', sys.argv[1]]))")
    with subprocess.Popen([sys.executable, "-c", parent, child], cwd=checkout.SCRIPTS,
                          stdout=subprocess.PIPE, start_new_session=True) as driver:
        driver.stdout.readline()
        os.killpg(driver.pid, signal.SIGINT)
        assert driver.stdout.read() == b"130\n"


def test_the_commands_write_any_unicode_where_the_locale_is_a_code_page(tmp_path):
    effect = tmp_path / "camp.tscn"
    effect.write_bytes((SAMPLES / "camp.tscn").read_bytes().replace(b"Flames", "火花".encode()))
    result = subprocess.run(
        [sys.executable, "-X", "warn_default_encoding", checkout.SCRIPTS, "import-effect", effect],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"}, capture_output=True, encoding="utf-8")
    assert result.returncode == 0 and "EncodingWarning" not in result.stderr
    assert "火花" in result.stderr
