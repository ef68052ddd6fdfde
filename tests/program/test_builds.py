"""Building what a run asks for."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import Program

from particlebench.results import read_results

pytestmark = pytest.mark.tooling
CXX = os.environ.get("CXX", "c++")
FIRST, SECOND = f"{CXX} -march=native -O0", f"{CXX} -march=native -O0 #2"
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
                   f"--compiler={CXX}", "--compiler=none++", f"--compiler={CXX}", "--flags=O0",
                   status=1)
    assert re.search(r"none\+\+ .* left out: this run needs a build, and there is", result.stderr)
    return read_results([bench.out / "results.csv"]).to_dict("records")


def test_a_dry_run_or_a_mistake_builds_nothing(bench, cache):
    bench(f"run {SMALL}")
    bench("run --size 200 --dry-run --flags=-O1")
    assert "did you mean" in bench.refuses("run --size 200 --strategy rng")
    assert "already holds" in bench.refuses("run --size 200")
    assert not cache.exists()


def test_a_missing_case_is_kept_whatever_interrupts_or_joins_its_build(bench, cache, tmp_path):
    sweep = f"run {SMALL},vector-simd --size 68 --kernel full"
    for how, status in ((signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)):
        with subprocess.Popen(bench.command(sweep, []), stderr=subprocess.PIPE, text=True,
                              start_new_session=True) as first:
            assert first.stderr.readline() == "building what is missing of 3 cases\n"
            os.killpg(first.pid, how)
        assert first.returncode == status
    other = Program("particlebench", tmp_path / "other")
    other.folder.mkdir()
    runs = [program.start(sweep) for program in (bench, other)]
    assert [run.wait() for run in runs] == [0, 0]
    assert len({row["checksum"] for row in bench.rows() + other.rows()}) == 1
    assert "building" not in bench(f"run {SMALL} --size 68 --kernel full").stderr
    assert "/size:68/" in bench("gbench --strategy swap-vector --size 68 --kernel full --loops 9 "
                                "--benchmark_min_time=0.001").stdout
    assert not list(cache.glob("*-run-*"))


def test_a_kept_object_links_with_all_that_its_other_cases_need(bench, cache):
    sweep = "run --model sprite --live 9 --loops 9 --rounds 1 --force --flags=O0 --strategy"
    bench(sweep, "swap-vector,ring,soa-by-hand")
    assert "building" not in bench(sweep, "swap-vector").stderr


def test_a_games_flags_work_and_each_change_is_noticed(bench, cache, tmp_path):
    def updates(*more):
        bench(f"--with dot.cpp run {SMALL} --out ../out", flags, *more)
        (row,) = bench.rows()
        assert row["model"] == "dot" and "-fno-rtti -isystem one '-Imy two'" in row["flags"]
        return int(row["updates"])

    bench.folder = tmp_path / "game (copy) & $'#"
    flags = '--flags=-O0 -fno-exceptions -fno-rtti -isystem one -I"my two"'
    for name, text in (("one/life.hpp", "const int life = 1;"), ("my two/other.hpp", "")):
        (bench.folder / name).parent.mkdir(parents=True)
        bench.write(name, text)
    older = bench.write("older.hpp", "const int life = 2;")
    bench.write("dot.cpp", MODEL)
    first = updates()
    older.replace(bench.folder / "one/life.hpp")
    assert "build differs" in bench(f"--with dot.cpp run {SMALL.replace('force', 'resume')} "
                                    "--out ../out", flags, status=2).stderr
    assert 0 < first < updates()

    bench.write("dot.cpp", MODEL.replace("--p.frames", "--p.frams"))
    error = bench("run --with dot.cpp --dry-run", flags, status=2).stderr.splitlines()
    assert len(error) <= 8 and "dot.cpp:8" in error[2] and "frams" in error[2]


def test_our_cases_are_built_again_when_anything_that_the_compiler_gets_changes(
        bench, cache, monkeypatch):
    def builds():
        return "building" in bench(f"run {SMALL}", "--flags=-O0 -include pch.h @flags.rsp").stderr

    wrapper = bench.write("my c++", f'#!/bin/sh\nexec {CXX} "$@"')
    wrapper.chmod(0o755)
    monkeypatch.setenv("CXX", f"env '{wrapper}'")
    monkeypatch.setenv("CXXFLAGS", "-ffast-math")
    bench.write("pch.h", '#include "deep.h"')
    for name in ("deep.h", "flags.rsp"):
        bench.write(name, "")
    assert builds() and not builds() and "-ffast-math" in bench.rows()[0]["flags"]
    monkeypatch.delenv("CXXFLAGS")
    assert builds() and "-ffast-math" not in bench.rows()[0]["flags"]
    for name, text in (("deep.h", "using deep = int;"), ("flags.rsp", "-fno-inline"),
                       ("my c++", f'#!/bin/sh\nexec {CXX} -fno-tree-pre "$@"')):
        before = (bench.folder / name).stat()
        os.utime(bench.write(name, text), ns=(before.st_atime_ns, before.st_mtime_ns))
        assert builds(), name


def test_a_run_resumes_after_its_cache_has_gone(bench, cache):
    bench(f"run {SMALL} --flags=O0")
    bench(f"run {SMALL},ring --flags=O0")
    shutil.rmtree(cache)
    assert "1 of 1 cells are done" in bench("run --resume --flags=O0").stderr


def test_an_empty_cache_variable_is_unset(bench, monkeypatch):
    monkeypatch.setenv("PARTICLEBENCH_CACHE", "")
    bench(f"run {SMALL} --flags=O0")
    assert [path.name for path in bench.folder.iterdir()] == ["out"]


def test_a_users_container_is_measured_beside_any_preset_or_is_an_error(bench, root):
    container = root / "examples/own_strategies/my_container.cpp"
    config = bench.write("c.json", '{"strategy": "ring", "model": ["basic", "authored"], "live":9}')
    sweep = f"run --config {config} --loops 9 --rounds 1 --force --flags=O0 --with {container}"
    bench(sweep)
    assert [(row["strategy"], row["status"]) for row in bench.rows()] == [
        ("ring", "ok"), ("swap-deque", "ok")] * 2
    bench.write("dot.cpp", re.sub(r"#include <(life|other).*", "", MODEL).replace("life", "1"))
    error = bench(f"{sweep} --with dot.cpp --model dot", status=2).stderr
    assert "swap-deque is not built for the model dot" in error and "MODEL_IN(DotModel" in error


def test_flags_that_the_compiler_refuses_are_named(bench, cache):
    assert "no-such-flag" in bench(f"run {SMALL} --flags=-fno-such-flag", status=2).stderr


def test_a_script_can_lend_its_importer(bench, root):
    (bench.folder / "sparks").mkdir()
    shutil.copy(root / "tests/scripts/effects/bubbles.pex", bench.folder / "a,b.pex")
    importer = [f"--scripts={word}" for word in (sys.executable, root / "scripts")]
    assert "a,b, " in bench("run --dry-run --workload a,b.pex", *importer).stdout
    assert "sparks, " in bench("run --dry-run --workload sparks", *importer).stdout


def test_builds_take_turns_in_one_run(two_builds):
    second = [row for row in two_builds if row["build"] == SECOND]
    assert len(second) == 4
    assert all(row["build_ratio_low"] < row["build_ratio_high"] for row in second)
    assert all(row["checksum"] for row in two_builds)
    assert len({(row["cell"], row["checksum"]) for row in two_builds}) == 2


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
