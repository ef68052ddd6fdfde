"""Debian and Ubuntu."""

import re
import shutil
import sys
from collections.abc import Sequence

from particlebench import checkout
from particlebench.children import output_of, run_logged
from particlebench.labels import counted


def _names_of(package: str) -> list[str]:
    """Debian 13 and Ubuntu 24.04 renamed some libraries."""
    return [package, f"{package}t64"]


def _missing(packages: Sequence[str]) -> list[str]:
    listing = output_of(["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"])
    installed = set(re.findall(r"(?m)^installed (\S+)$", listing))
    return [package for package in packages if installed.isdisjoint(_names_of(package))]


def _on_offer(packages: Sequence[str]) -> dict[str, str]:
    """The name under which this release has each, if it does."""
    names = [name for package in packages for name in _names_of(package)]
    policy = output_of(["env", "LC_ALL=C", "apt-cache", "policy", *names])
    offered = re.findall(r"(?m)^(\S+):\n.*\n *Candidate: \d", policy)
    return {package: name for package in packages for name in _names_of(package) if name in offered}


def _apt_get(*words: str) -> bool:
    as_root = [] if output_of(["id", "-u"]).strip() == "0" else ["sudo"]
    if as_root and not shutil.which("sudo"):
        return False
    command = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", *words]
    return run_logged(command, checkout.INSTALL_LOG) == 0


def install(packages: Sequence[str]) -> None:
    """One that this release lacks, or that cannot be installed, is left for the build to miss."""
    missing = _missing(packages)
    has_lists = bool(missing) and " Packages" in output_of(["apt-cache", "policy"])
    # A package that the release lacks is no reason to fetch the lists again on every run.
    if missing and (_on_offer(missing) or not has_lists):
        print(f"Installing {counted(len(missing), 'package')} with apt-get. "
              f"The log is {checkout.INSTALL_LOG}", file=sys.stderr)
        fetched = _apt_get("update")
        offered = _on_offer(missing)
        if not fetched or (offered and not _apt_get(
                "install", "-y", "--no-install-recommends", *offered.values())):
            print("Could not run apt-get. As root: apt-get install",
                  *(offered.values() or missing), file=sys.stderr)
            return
        missing = [package for package in missing if package not in offered]
    for package in missing:
        print(f"This release has no package {package}; going on without it.", file=sys.stderr)
