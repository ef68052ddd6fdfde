"""Usage: scripts/bench [--with FILE.cpp]... [--flags=FLAGS] [alloc] [the flags of run, or of alloc]
Installs what is missing, builds build/particlebench, runs it and plots the results.
With no flags, it measures the eight containers and a game's scene. For a sweep of your own:
  scripts/bench --preset eight --dt 0.1,0.02,0.004 --loops 1000,5000,20000
--with adds your own model, container or allocator, and --workload your own effect: docs/running.md.
--flags builds with your game's compiler flags, such as --flags="-O2 -mavx2", in its own folder.
"""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from particlebench import builds, checkout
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
    compiler_flags: str | None = None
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
        elif word == "--flags" or word.startswith("--flags="):
            given = word.partition("=")[2] or (words.pop(0) if words else "")
            if not given.strip() or given.startswith("--") or request.compiler_flags:
                raise InputError('--flags needs one set of flags, such as --flags="-O2 -mavx2"; '
                                 "compare-compilers takes several")
            request.compiler_flags = given.strip()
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
            [program, command, "--write-folder-to", note, "--default-preset", "eight,scene",
             *flags])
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


def build(request: Request, folder: Path, settings: Sequence[str]) -> int:
    sources = ";".join(source.as_posix() for source in request.sources)
    settings = [*settings, f"-DPARTICLEBENCH_WITH={sources}"]
    if request.compiler_flags:
        flags = builds.expand_flag_set(request.compiler_flags, builds.usual_compiler())
        builds.probe(builds.usual_compiler(), flags, folder, folder / "probe.log")
        settings += builds.settings_for(flags, builds.sizes_for(request.flags),
                                        for_this_cpu=request.compiler_flags == "native")
    return checkout.build(settings, "particlebench", folder)


def main(argv: Sequence[str]) -> int:
    request = parse(argv)
    folder = checkout.BUILD
    if request.compiler_flags:
        name = builds.slug(f"{builds.usual_compiler()} {request.compiler_flags}")
        folder = folder / "flags" / name
    program = checkout.program_in(folder)
    if request.wants_help:
        print(__doc__, end="", flush=True)
        return run_to_its_end([program, request.command, "--help"]) if program.exists() else 0
    settings = provide(needs.BENCH)

    def built_in_workloads() -> list[str]:
        if not program.exists() and build(request, folder, settings) != 0:
            raise InputError("the build failed")
        return subprocess.run([program, "list", "--workloads"], capture_output=True,
                              text=True).stdout.split()

    flags = with_effects_imported(request.flags, checkout.BUILD / "imported", built_in_workloads)
    return build(request, folder, settings) or measure_and_plot(program, request.command, flags)
