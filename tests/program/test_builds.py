import os
import subprocess

import pytest

from particlebench import build_report
from particlebench.builds import BuildError, Workshop, build
from particlebench.results import read_results


@pytest.fixture
def two_builds(bench):
    bench("run --dt 0.1,0.01 --loops 500 --rounds 2 --strategy swap-vector,ring",
          f"--build=a -march=x={bench.path}", f"--build=b={bench.path}")
    return read_results([bench.out / "results.csv"]).to_dict("records")


def test_builds_take_turns_in_one_run(two_builds):
    second = [row for row in two_builds if row["build"] == "b"]
    assert len(second) == 4
    assert all(row["build_ratio_low"] < row["build_ratio_high"] for row in second)
    table = "\n".join(build_report.percentage_tables(two_builds))
    assert "b, as a percentage of the time under a -march=x" in table and "dt 0.01" in table
    assert build_report.checksum_disagreements(two_builds) == []


def test_changed_rankings_and_checksums_are_named(two_builds):
    for row in two_builds:
        if row["strategy"] == "ring":
            row.update(rank=1 if row["build"] == "b" else 2, best_rank=1)
        else:
            row.update(rank=2 if row["build"] == "b" else 1, best_rank=1)
    assert "does not change" in "\n".join(build_report.ranking_changes(two_builds))
    for row in two_builds:
        row["best_rank"] = row["rank"]
    changes = "\n".join(build_report.ranking_changes(two_builds))
    assert "swap-vector beats ring under a -march=x, and loses under b" in changes
    two_builds[-1]["checksum"] = "0x1"
    assert build_report.checksum_disagreements(two_builds) == ["ring at dt 0.01"]
    two_builds[-1]["flags"] += " -ffast-math"
    assert build_report.checksum_disagreements(two_builds) == []


@pytest.mark.parametrize("compiler, flags, cause", [
    ("no-such-compiler", "-O3", "no compiler named"),
    (os.environ.get("CXX", "c++"), "-fno-such-flag", "no-such-flag.*the log is"),
])
@pytest.mark.tooling
def test_a_build_that_fails_says_why(root, tmp_path, compiler, flags, cause):
    with pytest.raises(BuildError, match=cause):
        build(Workshop(root, tmp_path, tmp_path, "36", []), compiler, flags, "particlebench-worker")


@pytest.mark.tooling
def test_a_container_that_misses_the_concept_gets_a_short_error(root):
    source = (root / "examples/own_strategies/my_container.cpp").read_text()
    includes = [f"-I{root}/{part}/include" for part in ("strategies", "harness")]
    result = subprocess.run(
        [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", *includes, "-xc++", "-"],
        input=source.replace("void for_each", "void each"), capture_output=True, text=True,
    )
    assert "a container needs: void for_each" in result.stderr
    assert result.stderr.count("error") == 1 and len(result.stderr.splitlines()) < 15
