"""Usage: scripts/bench [--with FILE.cpp]... [alloc] [the flags of run, or of alloc]
Installs what is missing, builds build/particlebench, runs it and plots the results.
--with adds your own model, container or allocator, and --workload your own effect: docs/running.md.
"""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from particlebench import checkout
from particlebench.children import run_to_its_end
from particlebench.cli import InputError
from particlebench.install import needs
from particlebench.install.sources import provide
from particlebench.workload_flags import with_effects_imported


@dataclass
class Request:
    command: str = "run"
    sources: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    wants_help: bool = False


def parse(argv: Sequence[str]) -> Request:
    """Takes out our own few words. The program knows the rest."""
    request = Request()
    words = list(argv)
    while words:
        word = words.pop(0)
        if word == "--with" or word.startswith("--with="):
            name = word.partition("=")[2] or (words.pop(0) if words else "")
            if not Path(name).is_file():
                raise InputError(f"--with needs a source file, and {name!r} is none")
            request.sources.append(Path(name).resolve())
        elif word == "--label":
            request.flags += [word, words.pop(0) if words else ""]
        elif word in ("run", "alloc") and not request.flags:
            request.command = word
        elif word in ("-h", "--help"):
            request.wants_help = True
        else:
            request.flags.append(word)
    return request


def measure_and_plot(program: Path, command: str, flags: Sequence[str]) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        note = Path(scratch, "folder")
        status = run_to_its_end(
            [program, command, "--write-folder-to", note, "--default-preset", "game,quick", *flags])
        # A run with a failed case still has results to show.
        if status > 1 or not note.exists():
            return status
        out = Path(note.read_text(encoding="utf-8", errors="surrogateescape"))
    results = out / "results.csv"
    # A shard may have no rows.
    if not results.exists() or results.read_bytes().count(b"\n") < 2:
        return status
    plot = [sys.executable, str(checkout.SCRIPTS), "plot", "--quiet", f"--out={out / 'plots'}"]
    return status if run_to_its_end([*plot, "--", results], sys.stderr) == 0 else 1


def main(argv: Sequence[str]) -> int:
    request = parse(argv)
    program = checkout.program_in(checkout.BUILD)
    if request.wants_help:
        print(__doc__, end="", flush=True)
        return run_to_its_end([program, request.command, "--help"]) if program.exists() else 0
    settings = provide(needs.BENCH)
    flags = with_effects_imported(request.flags, checkout.BUILD / "imported")
    if not program.exists():
        print("Building; the first time takes a few minutes.", file=sys.stderr)
    sources = ";".join(source.as_posix() for source in request.sources)
    return (checkout.build([*settings, f"-DPARTICLEBENCH_WITH={sources}"], "particlebench")
            or measure_and_plot(program, request.command, flags))
