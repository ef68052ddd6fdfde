"""Runs the real program. PARTICLEBENCH_BUILD names another build folder than build/."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PARTICLEBENCH_BUILD", ROOT / "build")).resolve()

FOR_WINDOWS = (BUILD / "particlebench.exe").exists()
FOR_LINUX = sys.platform == "linux" and not FOR_WINDOWS
LAUNCHER = ["wine"] if FOR_WINDOWS and sys.platform != "win32" else []


def pytest_runtest_setup(item):
    if not FOR_LINUX and (item.get_closest_marker("linux") or item.get_closest_marker("tooling")):
        pytest.skip("only for Linux")


class Program:
    def __init__(self, name, folder):
        self.path = BUILD / (f"{name}.exe" if FOR_WINDOWS else name)
        self.folder = folder
        self.out = folder / "out"

    def command(self, words, extra):
        command = [str(self.path), *words.split(), *map(str, extra)]
        measures = command[1] in ("run", "alloc") and "--out" not in command
        return LAUNCHER + command + (["--out", str(self.out)] if measures else [])

    def __call__(self, words, *extra, status=0, **options):
        result = subprocess.run(
            self.command(words, extra), capture_output=True, encoding="utf-8", cwd=self.folder,
            timeout=300, **options,
        )
        assert result.returncode == status, result.stderr
        return result

    def start(self, words):
        return subprocess.Popen(
            self.command(words, []), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            cwd=self.folder, creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    @staticmethod
    def interrupt(run):
        run.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))

    def refuses(self, words, *extra):
        """Returns the one line that says why."""
        result = self(words, *extra, status=2)
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr

    def rows(self):
        with open(self.out / "results.csv", newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def by_strategy(self):
        return {row["strategy"]: row for row in self.rows()}

    def document(self):
        return json.loads((self.out / "results.json").read_text(encoding="utf-8"))

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    @staticmethod
    def wait_until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def bench(tmp_path):
    return Program("particlebench", tmp_path)


@pytest.fixture
def faulty(tmp_path):
    return Program("particlebench-faulty", tmp_path)


@pytest.fixture
def awkward(tmp_path):
    return Program("particlebench-awkward", tmp_path)
