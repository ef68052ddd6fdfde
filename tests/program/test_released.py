"""Files that earlier releases read or wrote."""

import csv

import pytest

from particlebench import cases
from particlebench.results import read_results


@pytest.fixture
def files(root):
    return root / "tests/released/1.0/files"


def work_in(rows):
    names = ["workload", "strategy", "status", "checksum", "updates", "operations", "evicted"]
    return [[row[name] for name in names] for row in rows]


def released_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def assert_same_work_and_columns(new, old):
    assert work_in(new) == work_in(old)
    assert set(new[0]) >= set(old[0])


@pytest.mark.thorough
def test_a_config_and_its_workload_do_the_same_work(bench, files):
    bench("run --config", files / "config.json")
    assert_same_work_and_columns(bench.rows(), released_rows(files / "run-results.csv"))


@pytest.mark.thorough
def test_a_config_with_sweeps_and_a_model_does_the_same_work(bench, root):
    files = root / "tests/released/1.2/files"
    bench("run --config", files / "config.json")
    assert_same_work_and_columns(bench.rows(), released_rows(files / "results.csv"))


@pytest.mark.thorough
@pytest.mark.parametrize("release", ["1.3", "1.4"])
def test_a_scene_does_the_same_work(bench, root, release):
    files = root / "tests/released" / release / "files"
    bench("run --dry-run --config", files / "config.json")
    bench("run --shard 2/3 --rounds 1 --strategy swap-vector --config", files / "config.json")
    assert_same_work_and_columns(bench.rows(), released_rows(files / "results.csv")[:1])


@pytest.mark.thorough
@pytest.mark.parametrize("release", ["1.3", "1.4"])
def test_an_imported_workload_does_the_same_work(bench, root, release):
    files = root / "tests/released" / release / "files"
    bench("run --strategy swap-vector --loops 200 --rounds 1 --workload", files / "workload.json")
    assert work_in(bench.rows()) == work_in(released_rows(files / "workload-results.csv"))


@pytest.mark.parametrize("release, name", [("1.2", "results.csv"), ("1.2", "spark-results.csv"),
                                           ("1.3", "results.csv"), ("1.4", "results.csv")])
def test_results_with_pools_and_models_open_whole(root, release, name):
    path = root / "tests/released" / release / "files" / name
    rows, old = cases.prepare(read_results([path])), released_rows(path)
    assert list(rows["checksum"]) == [row["checksum"] for row in old]
    assert list(cases.leaders(rows)["strategy"]) == [
        row["strategy"] for row in old if row["winner"] == "1"]


def test_a_trace_does_the_same_work(bench, files):
    bench("alloc --allocator malloc,size-class --rounds 2 --trace", files / "trace.csv")
    assert work_in(bench.rows()) == work_in(released_rows(files / "alloc-results.csv"))


def test_results_get_the_columns_that_they_lack(files):
    rows = cases.prepare(read_results([files / "run-results.csv", files / "alloc-results.csv"]))
    assert list(rows["title"].unique()) == [
        "campfire, 64 bytes, collide kernel, rendered, 120 Hz, 300 loops",
        "explosions, 1,000 live, 64 bytes, collide kernel, rendered, 120 Hz, 300 loops",
        "trace.csv, 3 loops"]
    assert list(rows.groupby("cell_id")["winner"].sum()) == [1, 1, 1]
    first = rows.iloc[0]
    assert first["memory_bytes"] == first["peak_bytes"] + first["container_bytes"]


def test_the_scripts_show_the_winner_that_the_program_chose(bench):
    bench("run --live 25 --dt 1/120 --loops 100 --rounds 2 --strategy swap-vector,list-of-pointers")
    results = read_results([bench.out])
    assert results["title"].iloc[0] == "steady, 25 live, 120 Hz, 100 loops"
    chosen = results["winner"] == 1
    results["winner"], results["tied_with_winner"] = (~chosen).astype(float), 0.0
    assert list(cases.leaders(cases.prepare(results))["strategy"]) == list(
        results["strategy"][~chosen])
