"""Runs other programs."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

Command = Sequence[str | Path]


def run_to_its_end(command: Command, stdout: IO[Any] | int | None = None,
                   cwd: Path | None = None, stderr: int | None = None,
                   variables: Mapping[str, str] | None = None) -> int:
    """Returns the status as a shell gives it.

    Ctrl-C reaches the child too, and subprocess.run would kill it while it saves its results.
    """
    with subprocess.Popen(command, stdout=stdout, stderr=stderr, cwd=cwd,
                          env={**os.environ, **(variables or {})}) as child:
        handlers = {signal.SIGINT: signal.signal(signal.SIGINT, lambda *_: None),
                    signal.SIGTERM: signal.signal(signal.SIGTERM, lambda *_: child.terminate())}
        try:
            status = child.wait()
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
    return status if status >= 0 else 128 - status


def run_logged(command: Command, log: Path, variables: Mapping[str, str] | None = None) -> int:
    """Keeps its output in the log, and shows that if it fails."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as file:
        status = run_to_its_end(command, file, stderr=subprocess.STDOUT, variables=variables)
    if status not in (0, 130):
        text = log.read_text(encoding="utf-8", errors="replace")
        print(re.sub(r"(?m)^\[\d+/\d+\] .*\n", "", text) + f"The log is {log}", file=sys.stderr)
    return status


def output_of(command: Command) -> str:
    """Whatever it prints, even if it fails."""
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace").stdout
