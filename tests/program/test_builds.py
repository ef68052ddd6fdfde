"""Building what a run asks for."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import Program

from particlebench import build_report
from particlebench.results import read_results

pytestmark = pytest.mark.tooling
CXX = os.environ.get("CXX", "c++")
FIRST, SECOND = f"{CXX} -O0", f"{CXX} -O0 #2"
SMALL = "--live 25 --loops 20 --rounds 2 --force --strategy swap-vector"
MODEL = """#include <particlebench/bench/model.hpp>
#include <life.hpp>
#include <other.hpp>
struct Dot { int frames; };
struct DotModel {
  using Particle = Dot;
  static Dot spawn(particlebench::bench::Birth&) { return {life * 1}; }
  static bool update(Dot& p, float) { return --p.frames > 0; }
};
PARTICLEBENCH_MODEL(DotModel, "dot");
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PARTICLEBENCH_CACHE", str(tmp_path / "the cache"))
    return tmp_path / "the cache"


@pytest.fixture
def two_builds(bench):
    result = bench("run --dt 0.1,0.01 --loops 500 --rounds 2 --strategy swap-vector,ring",
                   f"--build={CXX}=O0", "--build=none++=O2", f"--build={CXX}=O0", status=1)
    assert "none++ -O2 was left out: this run needs a build, and there is no" in result.stderr
    return read_results([bench.out / "results.csv"]).to_dict("records")


def test_a_dry_run_or_a_mistake_builds_nothing(bench, cache):
    bench(f"run {SMALL}")
    bench("run --size 200 --dry-run --flags=-O1")
    assert "did you mean" in bench.refuses("run --size 200 --strategy rng")
    assert "already holds" in bench.refuses("run --size 200")
    assert not cache.exists()


def test_a_missing_case_is_built_once_whatever_interrupts_or_joins_it(bench, cache, tmp_path):
    sweep = f"run {SMALL},vector-simd --size 68 --kernel full"
    with subprocess.Popen(bench.command(sweep, []), stderr=subprocess.PIPE, text=True,
                          start_new_session=True) as first:
        assert first.stderr.readline() == "building what is missing of 3 cases\n"
        os.killpg(first.pid, signal.SIGINT)
    assert first.returncode == 130
    other = Program("particlebench", tmp_path / "other")
    other.folder.mkdir()
    runs = [program.start(sweep) for program in (bench, other)]
    assert [run.wait() for run in runs] == [0, 0]
    assert len({row["checksum"] for row in bench.rows() + other.rows()}) == 1
    assert "building" not in bench(f"run {SMALL} --size 68 --kernel full").stderr
    assert "/size:68/" in bench("gbench --strategy swap-vector --size 68 --kernel full --loops 9 "
                                "--benchmark_min_time=0.001").stdout
    assert not list(cache.glob("*/*-worker"))


def test_a_games_flags_work_and_each_change_is_noticed(bench, cache):
    def updates():
        bench(f"--with dot.cpp run {SMALL} --out out", flags)
        (row,) = bench.rows()
        assert row["model"] == "dot" and "-fno-rtti -isystem" in row["flags"]
        return int(row["updates"])

    flags = "--flags=-O0 -fno-exceptions -fno-rtti -isystem one -isystem two"
    for name, text in (("one/life.hpp", "const int life = 1;"), ("two/other.hpp", "")):
        (bench.folder / name).parent.mkdir()
        bench.write(name, text)
    older = bench.write("older.cpp", MODEL.replace("life * 1", "life * 3"))
    bench.write("dot.cpp", MODEL)
    first = updates()
    bench.write("one/life.hpp", "const int life = 2;")
    second = updates()
    older.replace(bench.folder / "dot.cpp")
    assert 0 < first < second < updates()

    bench.write("dot.cpp", MODEL.replace("--p.frames", "--p.frams"))
    error = bench("run --with dot.cpp", flags, status=2).stderr.splitlines()
    assert len(error) <= 8 and "dot.cpp:8" in error[2] and "frams" in error[2]


def test_flags_that_the_compiler_refuses_are_named(bench, cache):
    assert "no-such-flag" in bench(f"run {SMALL} --flags=-fno-such-flag", status=2).stderr


def test_a_script_can_lend_its_importer(bench, root):
    (bench.folder / "sparks").mkdir()
    shutil.copy(root / "tests/scripts/effects/bubbles.pex", bench.folder / "a,b.pex")
    importer = [f"--importer={word}"
                for word in (sys.executable, root / "scripts", "store-effects", "store")]
    assert "a,b, " in bench("run --dry-run --workload a,b.pex", *importer).stdout
    assert "sparks, " in bench("run --dry-run --workload sparks", *importer).stdout


def test_builds_take_turns_in_one_run(two_builds):
    second = [row for row in two_builds if row["build"] == SECOND]
    assert len(second) == 4
    assert all(row["build_ratio_low"] < row["build_ratio_high"] for row in second)
    table = "\n".join(build_report.percentage_tables(two_builds))
    assert f"{SECOND}, as a percentage of the time under {FIRST}" in table and "dt 0.01" in table
    assert build_report.checksum_disagreements(two_builds) == []


def test_changed_rankings_and_checksums_are_named(two_builds):
    for row in two_builds:
        if row["strategy"] == "ring":
            row.update(rank=1 if row["build"] == SECOND else 2, best_rank=1)
        else:
            row.update(rank=2 if row["build"] == SECOND else 1, best_rank=1)
    assert "does not change" in "\n".join(build_report.ranking_changes(two_builds))
    for row in two_builds:
        row["best_rank"] = row["rank"]
    changes = "\n".join(build_report.ranking_changes(two_builds))
    assert f"swap-vector beats ring under {FIRST}, and loses under {SECOND}" in changes
    two_builds[-1]["checksum"] = "0x1"
    assert build_report.checksum_disagreements(two_builds) == ["ring at dt 0.01"]
    two_builds[-1]["flags"] += " -ffast-math"
    assert build_report.checksum_disagreements(two_builds) == []


def test_a_container_that_misses_the_concept_gets_a_short_error(root):
    source = (root / "examples/own_strategies/my_container.cpp").read_text()
    includes = [f"-I{root}/{part}/include"
                for part in ("strategies", "harness", "harness/measured")]
    result = subprocess.run(
        [CXX, "-std=c++20", "-fsyntax-only", *includes, "-xc++", "-"],
        input=source.replace("void for_each", "void each"), capture_output=True, text=True,
    )
    assert "a container needs: void for_each" in result.stderr
    assert result.stderr.count("error") == 1 and len(result.stderr.splitlines()) < 15
