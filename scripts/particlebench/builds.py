"""Builds a particlebench worker with each compiler and set of flags, in cached folders."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

FLAG_SETS = {
    "O0": "-O0",
    "O2": "-O2",
    "O3": "-O3",
    "lto": "-O3 -flto",
    "fast-math": "-O3 -ffast-math",
    "avx2": "-O3 -march=x86-64-v3",
    "native": "-O3 -march=native",
    "libc++": "-O3 -stdlib=libc++",
}


class BuildError(Exception):
    """A build that cannot take part. The others go on."""


@dataclass(frozen=True)
class Workshop:
    source: Path
    cache: Path
    logs: Path
    sizes: str
    user_sources: Sequence[Path]


def installed_compilers() -> list[str]:
    """One name for each distinct g++ and clang++ on PATH, with its version where it has one."""
    names: dict[str, str] = {}
    for folder in map(Path, os.get_exec_path()):
        for program in sorted(folder.glob("*++*"), reverse=True):
            if re.fullmatch(r"(g|clang)\+\+(-\d+)?", program.name) and program.exists():
                names.setdefault(os.path.realpath(program), program.name)
    return sorted(set(names.values()))


def slug(text: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9+.]+", "-", text).strip("-.")[:60]
    return f"{readable}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _step(command: Sequence[str], log: Path, failure: str, source_text: str = "") -> None:
    with log.open("a", encoding="utf-8") as file:
        print("$", shlex.join(command), file=file, flush=True)
        result = subprocess.run(
            command, input=source_text, text=True, stdout=file, stderr=subprocess.STDOUT
        )
    if result.returncode != 0:
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
        errors = [line for line in lines if re.search(r"error:|Error |undefined reference", line)]
        first = f"; {errors[0].strip()[:200]}" if errors else ""
        raise BuildError(f"{failure}{first}; the log is {log}")


def _probe(compiler: str, flags: Sequence[str], folder: Path, log: Path) -> None:
    """Finds out in a second what a whole build would take minutes to."""
    program = "int main() {}"
    failure = "the compiler cannot build with these flags"
    libraries = []
    if "-stdlib=libc++" in flags:
        program = (
            "#include <benchmark/benchmark.h>\n"
            'int main() { benchmark::AddCustomContext("a", "b"); }'
        )
        failure = "libc++ cannot be linked with this machine's Google Benchmark"
        libraries = ["-lbenchmark"]
    command = [compiler, "-std=c++20", *flags, "-x", "c++", "-", "-o", str(folder / "probe")]
    _step(command + libraries, log, failure, program)


def build(workshop: Workshop, compiler: str, flags: str, target: str) -> Path:
    """Returns the program. Raises BuildError."""
    program = shutil.which(compiler)
    if program is None:
        raise BuildError(f"there is no compiler named {compiler!r}")
    try:
        words = shlex.split(flags)
    except ValueError as error:
        raise BuildError(f"cannot read the flags: {error}") from error
    name = slug(f"{compiler} {flags}")
    folder = workshop.cache / name
    folder.mkdir(parents=True, exist_ok=True)
    workshop.logs.mkdir(parents=True, exist_ok=True)
    log = workshop.logs / f"{name}.log"
    log.write_text("", encoding="utf-8")
    _probe(program, words, folder, log)

    own_arch = any(word.startswith("-march=") for word in words)
    settings = {
        "CMAKE_CXX_COMPILER": program,
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CXX_FLAGS_RELEASE": "-DNDEBUG",
        # The standard library must be the same one throughout.
        "CMAKE_CXX_FLAGS": " ".join(word for word in words if word.startswith("-stdlib=")),
        "PARTICLEBENCH_ARCH": "" if own_arch else "native",
        "PARTICLEBENCH_EXTRA_FLAGS": flags,
        "PARTICLEBENCH_SIZES": workshop.sizes,
        "PARTICLEBENCH_WITH": ";".join(map(str, workshop.user_sources)),
        "PARTICLEBENCH_INSTALL": "OFF",
    }
    definitions = [f"-D{key}={value}" for key, value in settings.items()]
    configure = ["cmake", "-S", str(workshop.source), "-B", str(folder), "-G", "Ninja"]
    _step(configure + definitions, log, "CMake failed")
    jobs = str(os.cpu_count() or 1)
    make = ["cmake", "--build", str(folder), "--target", target, "-j", jobs]
    _step(make, log, "the build failed")
    return folder / target


def expand_flag_set(text: str) -> str:
    """A set's name or literal flags. With no -O among them, they get -O3."""
    flags = FLAG_SETS.get(text, text)
    return flags if re.search(r"(^|\s)-O", flags) else f"-O3 {flags}".strip()
