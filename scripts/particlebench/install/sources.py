"""Chooses among conda, vcpkg, Homebrew and apt."""

import os
import platform
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from particlebench import checkout
from particlebench.children import output_of, run_logged
from particlebench.cli import InputError
from particlebench.install import apt
from particlebench.install.interpreters import install_modules, prefer_python_with
from particlebench.install.needs import Needs


def _conda_libraries() -> Path | None:
    """An active environment counts only if it was made from environment.yml."""
    if prefix := os.environ.get("CONDA_PREFIX"):
        for folder in (Path(prefix), Path(prefix, "Library")):
            if (folder / "include/benchmark").is_dir():
                return folder
    return None


def _vcpkg_toolchain() -> Path:
    folders = [os.environ.get("VCPKG_ROOT"), os.path.dirname(shutil.which("vcpkg") or "")]
    for folder in filter(None, folders):
        if (toolchain := Path(folder, "scripts/buildsystems/vcpkg.cmake")).exists():
            return toolchain
    raise InputError("found no vcpkg. Add it in the Visual Studio Installer, set VCPKG_ROOT, or "
                     "activate a conda environment made from environment.yml")


def _homebrew_names() -> dict[str, str]:
    """Each installed formula's own name, by the one that we ask for it by."""
    names = sorted(output_of(["brew", "list", "--formula"]).split())
    # Plain icu4c means the latest release, but any will do. Other versioned formulas are kept
    # where CMake does not look, and so do not count.
    return {"icu4c" if name.startswith("icu4c@") else name: name for name in names}


def _install_from_homebrew(formulas: Sequence[str]) -> None:
    if not shutil.which("brew"):
        raise InputError("found no Homebrew. Install it, or activate a conda environment made from "
                         "environment.yml")
    installed = _homebrew_names()
    if missing := [formula for formula in formulas if formula not in installed]:
        print(f"Installing with Homebrew. The log is {checkout.INSTALL_LOG}", file=sys.stderr)
        run_logged(["brew", "install", *missing], checkout.INSTALL_LOG)


def cmake_settings() -> list[str]:
    """What tells CMake where the libraries are."""
    if conda := _conda_libraries():
        return [f"-DCMAKE_PREFIX_PATH={conda.as_posix()}"]
    if platform.system() == "Windows":
        return [f"-DCMAKE_TOOLCHAIN_FILE={_vcpkg_toolchain().as_posix()}"]
    if platform.system() == "Darwin" and shutil.which("brew"):
        # Homebrew keeps its ICU out of the way of the system's, which has no headers.
        icu = _homebrew_names().get("icu4c", "icu4c")
        return [f"-DICU_ROOT={output_of(['brew', '--prefix', icu]).strip()}"]
    return []


def _install(needs: Needs) -> None:
    if platform.system() == "Windows":
        if not any(map(shutil.which, [os.environ.get("CXX", "cl"), "g++", "clang++"])):
            raise InputError("found no compiler. Run this in Visual Studio's x64 Native Tools "
                             "Command Prompt, which also has CMake, Ninja and vcpkg")
        install_modules(needs.modules)
    elif platform.system() == "Darwin":
        _install_from_homebrew(needs.homebrew)
        install_modules(needs.modules)
    elif shutil.which("apt-get"):
        is_debian = platform.freedesktop_os_release()["ID"] == "debian"
        apt.install(needs.apt + (needs.debian_only if is_debian else []))
    else:
        print("There is no apt here, so nothing is installed. Debian's names for what is needed:",
              *needs.apt, file=sys.stderr)


def provide(needs: Needs) -> list[str]:
    """Returns CMake's settings, perhaps after starting again under another Python."""
    if not _conda_libraries():
        _install(needs)
    prefer_python_with(needs.modules)
    for tool in ("cmake", "ninja"):
        if not shutil.which(tool):
            raise InputError(f"found no {tool}, which the build needs")
    return cmake_settings()
