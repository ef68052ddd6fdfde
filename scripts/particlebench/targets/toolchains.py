"""Gets Debian's compiler and libraries for a target, and builds the driver with them."""

import platform
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from particlebench import checkout
from particlebench.children import output_of, run_logged
from particlebench.cli import InputError
from particlebench.install import apt, needs


@dataclass(frozen=True)
class Target:
    name: str
    debian: str
    processor: str  # as uname -m gives it
    triplet: str
    loader: str
    arch: str = ""
    flags: str = ""

    @property
    def is_foreign(self) -> bool:
        return self.processor != platform.machine()

    @property
    def folder(self) -> Path:
        return checkout.BUILD / "targets" / self.name

    @property
    def root(self) -> Path:
        """Where its packages are unpacked."""
        return checkout.BUILD / "targets" / f"debian-{self.debian}"

    @property
    def libraries(self) -> Path:
        return self.root / "usr/lib" / self.triplet

    @property
    def compiler(self) -> str:
        return f"{self.triplet}-g++"

    @property
    def emulator(self) -> list[str]:
        qemu = "qemu-" + self.processor.removesuffix("v7l")
        return [qemu, "-L", f"/usr/{self.triplet}"] if self.is_foreign else []


_X86 = ("amd64", "x86_64", "x86_64-linux-gnu", "/lib64/ld-linux-x86-64.so.2")
# A machine gets the first that it can run.
TARGETS = {target.name: target for target in (
    Target("arm64", "arm64", "aarch64", "aarch64-linux-gnu", "/lib/ld-linux-aarch64.so.1"),
    Target("armhf", "armhf", "armv7l", "arm-linux-gnueabihf", "/lib/ld-linux-armhf.so.3",
           flags="-mfpu=neon-vfpv4"),
    Target("x86-64-v3", *_X86, arch="x86-64-v3"),
    Target("x86-64", *_X86, arch="x86-64"))}


def _unpack_libraries(target: Target) -> None:
    """With lists of its own, so that the host's apt never hears of the other architecture."""
    done = target.root / "unpacked"
    if done.exists():
        return
    print(f"Fetching Debian's libraries for {target.debian}. The log is {checkout.INSTALL_LOG}",
          file=sys.stderr)
    state = target.root / "apt"
    shutil.rmtree(target.root, ignore_errors=True)
    (state / "lists/partial").mkdir(parents=True)
    options = [f"-o{setting}" for setting in (
        f"APT::Architecture={target.debian}", f"APT::Architectures={target.debian}",
        f"Dir::State::Lists={state}/lists", "Dir::State::status=/dev/null", f"Dir::Cache={state}",
        f"APT::Sandbox::User={output_of(['id', '-un']).strip()}")]

    def step(*command: str | Path) -> None:
        if run_logged(["env", f"--chdir={state}", *command], checkout.INSTALL_LOG):
            raise InputError(f"could not get Debian's libraries for {target.debian}")

    step("apt-get", "-qq", *options, "--error-on=any", "update")
    wanted = needs.apt_packages("target", "mallocs")
    # Each -dev package names its library, whose name holds a version.
    depends = output_of(["env", "LC_ALL=C", "apt-cache", *options, "depends", *wanted])
    libraries = re.findall(r"Depends: (lib(?:benchmark|uv|icu|hwy|mimalloc|foonathan)\S*)", depends)
    step("apt-get", "-qq", *options, "download", *sorted({*wanted, *libraries}))
    for package in state.glob("*.deb"):
        step("dpkg", "-x", package, target.root)
    shutil.rmtree(state)
    done.touch()


def provide(target: Target) -> Path:
    """Returns a program for the target that can build cases here, under its emulator."""
    cross = ["qemu-user", "g++-" + target.triplet.replace("_", "-")] if target.is_foreign else []
    apt.install([*needs.apt_packages("tools", "libraries", "peers"), "binutils", *cross])
    _unpack_libraries(target)
    # The libraries that are only headers serve every architecture from where the host has them.
    boost = max(Path("/usr/lib").glob("*/cmake/Boost-*"), default="")
    settings = {
        "CMAKE_SYSTEM_NAME": "Linux", "CMAKE_SYSTEM_PROCESSOR": target.processor,
        "CMAKE_CXX_COMPILER": target.compiler, "CMAKE_FIND_ROOT_PATH": target.root,
        "CMAKE_FIND_ROOT_PATH_MODE_LIBRARY": "ONLY", "Boost_DIR": boost,
        "CMAKE_CROSSCOMPILING_EMULATOR": ";".join(target.emulator),
        "PARTICLEBENCH_TARGET": target.name, "PARTICLEBENCH_ARCH": target.arch,
        "PARTICLEBENCH_EXTRA_FLAGS": target.flags}
    if checkout.build([f"-D{name}={value}" for name, value in settings.items()], "particlebench",
                      target.folder):
        raise InputError(f"could not build the program for {target.name}")
    return target.folder / "particlebench"
