"""scripts/package, for this machine and for Arm under qemu."""

import shutil
from pathlib import Path

import pytest
from conftest import ROOT, rows_in, run

SMALL = "--preset eight --dt 0.1,0.02,0.004 --loops 200 --rounds 2".split()
PROGRAM = "particlebench/particlebench"
SWEEP = ["run", "--config", "particlebench/sweep.json", "--out", "results"]
# The kernel then starts an Arm program with qemu, as a worker needs, in this namespace alone.
UNDER_QEMU = r"""mount -t binfmt_misc none /proc/sys/fs/binfmt_misc &&
printf ':arm:M:18:%s::/usr/bin/qemu-%s:' "$1" "$2" >/proc/sys/fs/binfmt_misc/register &&
libraries=/usr/$3 && shift 3 && exec env -i QEMU_LD_PREFIX=$libraries "$@"
"""
ARMS = {"arm64": [r"\xb7\x00", "aarch64", "aarch64-linux-gnu"],
        "armhf": [r"\x28\x00", "arm", "arm-linux-gnueabihf"]}


def unpack(target, *flags):
    result = run(ROOT / "scripts/package", "--target", target, "--out", "a.tar.gz", *flags)
    shutil.rmtree("particlebench", ignore_errors=True)
    run("tar", "-xf", "a.tar.gz")
    return result


def checksums(folder):
    return [(row["strategy"], row["dt"], row["status"], row["checksum"]) for row in rows_in(folder)]


@pytest.mark.parametrize("target", ["arm64", pytest.param("armhf", marks=pytest.mark.thorough)])
def test_arm_does_the_same_work_as_x86(target):
    unpack(target, *SMALL)
    run("unshare", "-Urm", "sh", "-c", UNDER_QEMU, "-", *ARMS[target], Path.cwd() / PROGRAM, *SWEEP)
    run(ROOT / "build/particlebench", "run", *SMALL, "--out", "here")
    assert checksums(Path("results")) == checksums(Path("here"))
    assert [status for _, _, status, _ in checksums(Path("here"))] == ["ok"] * 24
    assert {row["simd"] for row in rows_in(Path("results"))} == {"NEON"}
    assert f"needs Linux for {target} with glibc 2." in run(PROGRAM, "list", status=2).stderr


def test_an_archive_holds_the_users_code_and_files_and_runs_in_a_bare_root():
    shutil.copy(ROOT / "examples/campfire.json", "my fire.json")
    flags = ["--with", ROOT / "examples/own_strategies/my_container.cpp", "--flags=-O1 -mavx2",
             "--workload", "my fire.json", "--strategy", "swap-vector,ring@mimalloc", "--rounds=1"]
    unpack("x86-64-v3", *flags)
    assert "Packing" not in unpack("x86-64-v3", *flags).stderr
    Path("my fire.json").unlink()
    assert str(ROOT) not in run("readelf", "--dynamic", "particlebench/lib/particlebench").stdout

    for folder in ("proc", "dev"):
        Path(folder).mkdir()
    run("cp", "--parents", "-Lt", ".", "/bin/sh", "/lib64/ld-linux-x86-64.so.2",
        *(f"/lib/x86_64-linux-gnu/lib{name}" for name in ("c.so.6", "m.so.6")))
    run("unshare", "-Urm", "sh", "-c", "mount --rbind /proc proc && mount --rbind /dev dev && "
        'exec env -i /usr/sbin/chroot . "$@"', "-", f"/{PROGRAM}", *SWEEP)
    assert [(row["strategy"], row["status"], "-O1 -mavx2" in row["flags"])
            for row in rows_in(Path("results"))] == [("swap-vector", "ok", True),
                                                     ("ring@mimalloc", "ok", True)]
    assert "swap-deque" in run(PROGRAM, "list").stdout
    lack = run(PROGRAM, "run", "--live=9", "--strategy=soa-simd", status=2).stderr
    assert "soa-simd is not built" in lack and "scripts/package --target x86-64-v3" in lack
    old = run("qemu-x86_64", "-cpu", "core2duo", "particlebench/lib/particlebench", status=2).stderr
    assert "which this CPU lacks; pack it with --target x86-64," in old


def test_flags_for_this_cpu_are_refused():
    result = run(ROOT / "scripts/package", "--target=x86-64-v3", "--out=a.tar", "--flags=native",
                 status=2)
    assert "-march=native" in result.stderr and not Path("a.tar").exists()
