"""Runs the program for a script, which leaves the user's flags to it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from particlebench.children import run_to_its_end


def measure(program: Path, flags: Sequence[str],
            stdout: IO[Any] | None = None) -> tuple[int, Path | None]:
    """Returns its status, and the folder of its results if it has any."""
    with tempfile.TemporaryDirectory() as scratch:
        note = Path(scratch, "folder")
        status = run_to_its_end([program, f"--write-folder-to={note}", *flags], stdout)
        # A run with a failed case still has results to show.
        if status > 1 or not note.exists():
            return status, None
        results = Path(note.read_text(encoding="utf-8", errors="surrogateescape"), "results.csv")
    # A shard may have no rows.
    has_rows = results.exists() and results.read_bytes().count(b"\n") > 1
    return status, results.parent if has_rows else None
