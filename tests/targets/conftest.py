"""Real archives, and a real sshd on the loopback address. .ci/targets installs what they need."""

import csv
import getpass
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def run(*command, status=0, **options):
    result = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def rows_in(folder):
    with open(folder / "results.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Each host is a key of its own, with its own home. Returns the folder that holds the homes."""
    folder = tmp_path_factory.mktemp("ssh")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (folder / "odd").mkdir()
    (folder / "odd/uname").write_text("#!/bin/sh\necho Linux riscv64\n")
    (folder / "odd/uname").chmod(0o755)
    given = 'eval \\"$SSH_ORIGINAL_COMMAND\\"'
    hosts = {"one": given, "two": given, "odd": f"PATH=$HOME:$PATH; {given}",
             "full": f"unshare -Urm sh -c 'mount -t tmpfs -o size=1m none $HOME && {given}'"}
    for name in ["key", *hosts]:
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / f"{name}.id")
        (folder / name).mkdir(exist_ok=True)
    (folder / "keys").write_text("".join(
        f'command="export HOME={folder}/{name}; {command}" '
        + (folder / f"{name}.id.pub").read_text()
        for name, command in hosts.items()))
    (folder / "config").write_text(
        "Host gone\n  Port 1\n"
        f"Host *\n  HostName 127.0.0.1\n  Port {port}\n  User {getpass.getuser()}\n"
        f"  IdentityFile {folder}/%n.id\n  IdentitiesOnly yes\n  BatchMode yes\n  LogLevel ERROR\n"
        "  StrictHostKeyChecking no\n  UserKnownHostsFile /dev/null\n")
    (folder / "bin").mkdir()
    (folder / "bin/ssh").write_text(
        f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/config "$@"')
    (folder / "bin/ssh").chmod(0o755)
    os.environ["PATH"] = f"{folder}/bin:{os.environ['PATH']}"
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    settings = ["ListenAddress=127.0.0.1", f"Port={port}", f"HostKey={folder}/key.id",
                f"AuthorizedKeysFile={folder}/keys", "StrictModes=no", "PidFile=none",
                "PasswordAuthentication=no", "UsePAM=yes"]
    with subprocess.Popen(["/usr/sbin/sshd", "-D", "-f/dev/null",
                           *(f"-o{setting}" for setting in settings)]) as daemon:
        try:
            wait_until(lambda: subprocess.run(["ssh", "one", "true"]).returncode == 0)
            yield folder
        finally:
            daemon.terminate()
