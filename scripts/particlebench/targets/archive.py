"""Packs a run's cases with all that they need. The archive is one folder, `particlebench`."""

import fcntl
import gzip
import hashlib
import json
import re
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from particlebench import checkout
from particlebench.children import output_of, run_to_its_end
from particlebench.cli import Reported
from particlebench.files import replacing
from particlebench.targets import toolchains
from particlebench.targets.toolchains import Target

LAUNCHER = Path(__file__).with_name("launcher.sh")
PRELOADED = ["libmimalloc.so.[0-9]", "libjemalloc.so.[0-9]", "libtcmalloc_minimal.so.[0-9]"]
# The target's own, since its malloc is among the things measured.
C_LIBRARY = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread)\.so")


@dataclass(frozen=True)
class Archive:
    path: Path  # of a plain tar, named by its content
    command: list[str]  # that runs its sweep
    out: str  # the folder that the flags or a config named, if any


def _add_libraries(folder: Path, target: Target) -> str:
    """Returns the oldest glibc that all of them run on."""
    waiting = [folder / "particlebench"]
    for pattern in PRELOADED:
        waiting += [Path(shutil.copy(path, folder)) for path in target.libraries.glob(pattern)]
    versions = set()
    while waiting:
        text = output_of(["readelf", "--dynamic", "--version-info", waiting.pop()])
        versions |= {int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", text)}
        for name in re.findall(r"\(NEEDED\).*\[(.+)\]", text):
            if C_LIBRARY.match(name) or (folder / name).exists():
                continue
            unpacked = target.libraries / name
            compilers = output_of([target.compiler, f"-print-file-name={name}"]).strip()
            waiting.append(Path(shutil.copy(unpacked if unpacked.exists() else compilers,
                                            folder / name)))
    return f"2.{max(versions)}"


def _complete(folder: Path, target: Target) -> None:
    glibc = _add_libraries(folder / "lib", target)
    launcher = LAUNCHER.read_text(encoding="utf-8")
    (folder / "particlebench").write_text(
        launcher.replace("@target@", target.name).replace("@glibc@", glibc), encoding="utf-8")
    (folder / "particlebench").chmod(0o755)
    (folder / "licences").mkdir()
    shutil.copy(checkout.ROOT / "LICENSE", folder / "licences/particlebench.txt")
    for notice in [*target.root.glob("usr/share/doc/*/copyright"),
                   *Path("/usr/share/doc").glob("libstdc++6/copyright")]:
        shutil.copy(notice, folder / "licences" / f"{notice.parent.name}.txt")


def pack(target: Target, flags: Sequence[str]) -> Archive:
    """The flags are those of `run` or `alloc`. An archive that would be the same is kept."""
    target.folder.mkdir(parents=True, exist_ok=True)
    with _locked(target.folder.parent):
        return _pack(target, toolchains.provide(target), flags)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Against other commands, as of the shards of one sweep."""
    with (folder / "lock").open("wb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _pack(target: Target, program: Path, flags: Sequence[str]) -> Archive:
    with tempfile.TemporaryDirectory(dir=target.folder) as scratch:
        folder = Path(scratch, "particlebench")
        # CXX names a compiler for this machine.
        environment = ["env", "-uCXX", "-uCXXFLAGS", f"LD_LIBRARY_PATH={target.libraries}"]
        if status := run_to_its_end([*environment, *target.emulator, program, *checkout.CALL_BACK,
                                     f"--pack-into={folder}", *flags]):
            raise Reported(status)
        if not folder.exists():  # as after --dry-run
            raise Reported(0)
        facts = json.loads((folder / "pack.json").read_bytes())
        (folder / "pack.json").unlink()
        digest = hashlib.sha256(json.dumps(facts["code"]).encode())
        for path in [program, LAUNCHER, folder / "sweep.json", *sorted(folder.glob("inputs/*/*"))]:
            digest.update(path.read_bytes())
        archive = target.folder / f"{digest.hexdigest()[:16]}.tar"
        if not archive.exists():
            print(f"Packing for {target.name}", file=sys.stderr)
            _complete(folder, target)
            # Each is over 40 MB.
            for older in sorted(target.folder.glob("*.tar"), key=lambda p: p.stat().st_mtime)[:-3]:
                older.unlink()
            with replacing(archive) as draft, tarfile.open(draft, "w") as file:
                file.add(folder, folder.name, filter=_with_no_owner)
    return Archive(archive, facts["command"], facts["out"])


def _with_no_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def save(archive: Archive, out: Path) -> None:
    with archive.path.open("rb") as plain, replacing(out) as draft:
        with draft.open("wb") if out.suffix == ".tar" else gzip.open(draft, "wb", 6) as file:
            shutil.copyfileobj(plain, file)
