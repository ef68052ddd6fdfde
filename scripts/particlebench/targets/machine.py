"""One machine, through the user's own ssh. Nothing that they typed goes into a command for it."""

import io
import json
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import tarfile
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from particlebench.cli import InputError
from particlebench.files import replacing
from particlebench.targets.archive import Archive
from particlebench.targets.toolchains import TARGETS, Target

# As octal escapes for printf, which every login shell leaves alone between single quotes.
_STEPS = "".join(f"\\{byte:03o}" for byte in Path(__file__).with_name("remote.sh").read_bytes())
_V3 = {"avx2", "bmi2", "fma", "movbe", "f16c", "abm"}
_RESULTS = ["results.csv", "results.json", "results.journal"]
SSH_FAILED = 255
HEARTBEAT_SECONDS = 10


class Machine:
    def __init__(self, host: str) -> None:
        if host.startswith("-") or not host:
            raise InputError(f"--on needs a host, and {host!r} is none")
        self.host = host
        self.name = re.sub(r"[^\w.@-]+|^\.+", "_", host)
        self.stop = threading.Event()

    def say(self, text: str) -> None:
        sys.stderr.write(f"{self.host}: {text.rstrip()}\n")

    def _command(self, *words: str) -> list[str]:
        # Ctrl-C must not end the connection before the results are back.
        return ["sh", "-c", 'trap "" INT; exec "$@"', "-", "ssh", "-T", "-C",
                "-oConnectTimeout=20", "-oServerAliveInterval=15", "--", self.host,
                f"""exec sh -c 'eval "$(printf "{_STEPS}")"' - {shlex.join(words)}"""]

    def _step(self, problem: str, *words: str, given: bytes = b"") -> bytes:
        done = subprocess.run(self._command(*words), input=given, capture_output=True)
        if done.returncode != 0:
            lines = done.stderr.decode(errors="replace").strip().splitlines() or ["no message"]
            if done.returncode == SSH_FAILED:
                raise InputError(f"cannot be reached: {lines[-1]}")
            raise InputError(f"{problem}: {'; '.join(lines[-2:])}")
        return done.stdout

    def target(self) -> Target:
        loaders = [target.loader for target in TARGETS.values()]
        text = self._step("cannot be described", "describe", "-", *loaders).decode(errors="replace")
        # A login script may print something first.
        system = re.search(r"(?m)^Linux (x86_64|aarch64|armv[78]l)$", text)
        words = set(text.split())
        for target in TARGETS.values():
            if (system and target.loader in words and (system[1] == "x86_64") == (
                    target.processor == "x86_64") and (target.arch != "x86-64-v3" or _V3 <= words)):
                return target
        raise InputError(f"is {text.strip().splitlines()[0]!r}, and an archive needs Linux with "
                         f"glibc on one of {', '.join(TARGETS)}")

    def measure(self, archive: Archive, out: Path, switches: list[str]) -> tuple[int, str]:
        """Returns the run's status and what it printed. Until the run has ended, `out` also holds
        the archive and the name of the folder there, which --resume needs."""
        state = out / "unfinished"
        folder = self._prepare(archive, state, "--resume" in switches)
        try:
            self._step("cannot take the archive", "unpack", folder,
                       given=(state / archive.path.name).read_bytes())
            if "--resume" in switches:
                self._step("cannot take the results", "unpack", folder, given=_results_in(out))
        except InputError:
            subprocess.run(self._command("remove", folder), input=b"", capture_output=True)
            raise
        status, printed = self._run(folder, [*archive.command, *switches])
        try:
            self._bring_back(folder, out)
        except InputError as error:
            raise InputError(f"{error}. The finished cells are still there; --resume goes on")
        if status == SSH_FAILED or status < 0:
            raise InputError("the connection was lost; --resume goes on")
        if status == 0:
            shutil.rmtree(state)
        return status, printed

    def _prepare(self, archive: Archive, state: Path, resumes: bool) -> str:
        note = state / "folder.json"
        kept = [path.name for path in state.glob("*.tar")]
        if resumes and kept and kept != [archive.path.name]:
            raise InputError("cannot resume: the sweep or the build differs from the one in "
                             f"{state.parent}; use another --out, or --force")
        if note.exists():
            earlier = "run-" + re.sub(r"[^0-9a-f]", "", str(json.loads(note.read_bytes())))
            if resumes:
                self._bring_back(earlier, state.parent)
            else:
                self._step("cannot be cleared", "remove", earlier)
        if not (resumes and kept):
            shutil.rmtree(state, ignore_errors=True)
            state.mkdir(parents=True)
            shutil.copy(archive.path, state)
        token = secrets.token_hex(8)
        note.write_text(json.dumps(token), encoding="utf-8")
        return f"run-{token}"

    def _run(self, folder: str, words: list[str]) -> tuple[int, str]:
        with TemporaryFile() as printed, subprocess.Popen(
                self._command("run", folder, *words), stdin=subprocess.PIPE, stdout=printed,
                stderr=subprocess.PIPE) as ssh:
            assert ssh.stdin and ssh.stderr
            heart = threading.Thread(target=self._beat, args=[ssh.stdin])
            heart.start()
            for line in ssh.stderr:
                self.say(line.decode(errors="replace"))
            self.stop.set()
            heart.join()
            printed.seek(0)
            return ssh.wait(), printed.read().decode(errors="replace")

    def _beat(self, lifeline: IO[bytes]) -> None:
        with suppress(BrokenPipeError), lifeline:
            while not self.stop.wait(HEARTBEAT_SECONDS):
                lifeline.write(b"\n")
                lifeline.flush()

    def _bring_back(self, folder: str, out: Path) -> None:
        packed = self._step("cannot give the results", "fetch", folder)
        if packed:
            try:
                with tarfile.open(fileobj=io.BytesIO(packed)) as file:
                    found = {name: file.extractfile(f"results/{name}") for name in _RESULTS
                             if f"results/{name}" in file.getnames()}
                    contents = {name: member.read() for name, member in found.items() if member}
            except tarfile.TarError:
                raise InputError("sent something other than the results; does its login script "
                                 "print?") from None
            for name, content in contents.items():
                with replacing(out / name) as draft:
                    draft.write_bytes(content)
            if contents and "results.journal" not in contents:
                (out / "results.journal").unlink(missing_ok=True)
        self._step("cannot be cleared", "remove", folder)


def _results_in(out: Path) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as file:
        for name in _RESULTS:
            if (out / name).exists():
                file.add(out / name, f"particlebench/results/{name}")
    return packed.getvalue()
