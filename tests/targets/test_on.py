"""scripts/bench --on."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, rows_in, run, wait_until

BENCH = ROOT / "scripts/bench"
TWO = ["--strategy=swap-vector,ring", "--dt=0.1,0.02", "--rounds=2"]


def running():
    return subprocess.run(["pgrep", "-f", "config sweep.json|PARTICLEBENCH_EVERY|sleep 60$"],
                          capture_output=True).stdout


def test_machines_that_fail_get_a_line_each_and_the_others_go_on(server):
    label = "$(touch ~/hacked); `touch ~/hacked` '\" &"
    result = run(BENCH, *(f"--on={host}" for host in ("one", "gone", "full", "odd", "two")), *TWO,
                 "--loops=200", "--label", label, "--out", "a b", status=1)
    for host, cause in (("gone", "cannot be reached"), ("full", "No space left"),
                        ("odd", "riscv64")):
        [line] = re.findall(rf"(?m)^{host}: .*", result.stderr)
        assert cause in line
    for host in ("one", "two"):
        assert f"{host}: [2/2]" in result.stderr
        assert [(row["status"], row["label"]) for row in rows_in(Path("a b", host))] == [
            ("ok", label)] * 4
        assert [path for path in (server / host).rglob("*") if path.is_file()] == []
    assert Path("a b/plots/report.html").exists() and not running()
    assert "already holds" in run(BENCH, "--on=one", "--on=two", *TWO, "--out=a b", status=2).stderr


def test_a_host_is_never_an_option():
    assert "needs a host" in run(BENCH, "--on=-oProxyCommand=touch hacked", status=2).stderr


@pytest.mark.parametrize("how", ["Ctrl-C", "lost connection"])
def test_a_run_that_is_cut_off_stops_there_and_resumes(server, how):
    sweep = ["--on=one", "--strategy=swap-vector,ring", "--live=25,20000", "--loops=3000",
             "--rounds=5", "--out=out"]
    # A shell's background job, such as a lane of CI, starts with Ctrl-C ignored.
    with subprocess.Popen(["env", "--default-signal=INT", BENCH, *sweep], stderr=subprocess.PIPE,
                          text=True, start_new_session=True) as bench:
        assert any(line.startswith("one: [2/2]") for line in bench.stderr)
        if how == "Ctrl-C":
            os.killpg(bench.pid, signal.SIGINT)
        else:
            run("pkill", "-KILL", "-s", bench.pid, "-x", "ssh")
        bench.stderr.read()
    assert bench.returncode == (130 if how == "Ctrl-C" else 1)
    wait_until(lambda: not running())
    first = rows_in(Path("out"))
    assert len(first) == 2
    assert "differs" in run(BENCH, *sweep, "--seed=9", "--resume", status=1).stderr
    assert "1 of 2 cells are done" in run(BENCH, "--on=one", "--resume", "--out=out").stderr
    assert rows_in(Path("out"))[:2] == first and len(rows_in(Path("out"))) == 4
    assert not Path("out/unfinished").exists()


def test_the_manuals_shards_under_gnu_parallel(server):
    manual = (ROOT / "docs/running.md").read_text()
    [recipe] = re.findall(r"```sh\n(parallel .*?)```", manual, re.DOTALL)
    recipe = recipe.replace("scripts/", f"{ROOT}/scripts/").replace("rack1 rack2", "one two")
    run("sh", "-ec", recipe.replace("--preset sizes", " ".join(TWO) + " --loops=200"))
    assert sorted(row["dt"] for shard in Path("sweep").glob("[12]") for row in rows_in(shard)) == [
        "0.02", "0.02", "0.1", "0.1"]
    assert Path("sweep/plots/report.html").exists()
