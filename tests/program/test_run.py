import ctypes.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SHORT = "--dt 0.01 --loops 1000 --rounds 2"


def test_list_help_and_version(bench):
    assert "bin-list[:bins]" in bench("list").stdout
    assert "Examples" in bench("--help").stdout
    assert bench("--version").stdout.startswith("particlebench 1.")


@pytest.mark.thorough
def test_classic_table_and_files(bench):
    output = bench("run --preset classic --loops 6000 --rounds 2 --detail").stdout
    line = next(line for line in output.splitlines() if line.startswith("Objects At End"))
    assert [int(n) for n in line.split(",")[1:]] == pytest.approx([25, 250, 500, 2500], rel=0.3)
    assert "6000 Loops" in output and "Noise floor" in output and "Answer" in output

    rows = bench.rows()
    assert len(rows) == 32
    for dt in {row["dt"] for row in rows}:
        sound = [row for row in rows if row["dt"] == dt and row["status"] == "ok"]
        assert len({(row["checksum"], row["updates"]) for row in sound}) == 1
    for row, record in zip(rows, bench.document()["results"]):
        has_width = float(row["ratio_low"]) < float(row["ratio"]) < float(row["ratio_high"])
        assert has_width == (row["strategy"] != row["baseline"])
        assert float(row["ratio"]) == record["ratio"]
        assert set(row) <= set(record) and len(record["samples_ns"]) == 2


def test_lossy_cases_are_counted_and_never_ranked(bench):
    bench(f"run {SHORT} --strategy swap-vector,flat-array:100,static-array:100")
    rows = bench.by_strategy()
    for name, column in (("flat-array:100", "dropped"), ("static-array:100", "evicted")):
        assert (rows[name]["status"], rows[name]["rank"]) == ("lossy", "")
        assert int(rows[name][column]) > 0


def test_the_seed_decides_the_work(bench):
    checksums = []
    for seed in (1, 1, 2):
        bench(f"run {SHORT} --strategy swap-vector --force --seed {seed}")
        checksums.append(bench.rows()[0]["checksum"])
    assert checksums[0] == checksums[1] != checksums[2]


def test_disturbances_and_threads_leave_the_work_alone(bench):
    bench("run --live 20000 --loops 4 --dt 0.1 --rounds 1 --heap fresh,aged --cache warm,cold "
          "--threads 1,3 --render --strategy soa-simd,soa-parallel,soa-emitters")
    rows = bench.rows()
    assert len(rows) == 24 and {row["status"] for row in rows} == {"ok"}
    assert len({row["checksum"] for row in rows}) == 1
    assert int(rows[0]["objects_at_end"]) == pytest.approx(20000, rel=0.03)


@pytest.mark.heap_meter
def test_memory_matches_hand_calculations(bench):
    # 100 particles at once, each outliving the run.
    burst = {"starts_empty": True, "emitters": [{"bursts": [{"count": 100}], "life": 100}]}
    bench("run --loops 10 --rounds 1 --strategy "
          "swap-vector,flat-array:1000,list-of-objects,list-of-pointers",
          "--workload", bench.write("burst.json", json.dumps(burst)))
    found = {
        name: (int(row["peak_bytes"]), int(row["end_bytes"]), int(row["allocations"]))
        for name, row in bench.by_strategy().items() if row["status"] == "ok"
    }
    assert found["swap-vector"] == ((64 + 128) * 36, 128 * 36, 8)
    assert found["flat-array:1000"] == (36000, 36000, 1)
    assert found["list-of-objects"] == (5600, 5600, 100)
    assert found["list-of-pointers"] == (100 * (24 + 36), 6000, 200)


@pytest.mark.heap_meter
def test_memory_for_each_particle_counts_those_that_die_at_once(bench):
    emitters = [{"bursts": [{"count": 1000}], "life": [0, 0.03]}]
    bench("run --loops 10 --rounds 1 --strategy flat-array --workload",
          bench.write("w.json", json.dumps({"starts_empty": True, "emitters": emitters})))
    assert bench.rows()[0]["bytes_per_live"] == "36"


@pytest.mark.heap_meter
@pytest.mark.parametrize("malloc, library", [
    ("mimalloc", "mimalloc"), ("jemalloc", "jemalloc"), ("tcmalloc", "tcmalloc_minimal"),
])
@pytest.mark.linux
def test_another_malloc_serves_the_same_requests(bench, malloc, library):
    if not ctypes.util.find_library(library):
        pytest.skip(f"{malloc} is not installed")
    bench(f"run {SHORT} --strategy list-of-objects,list-of-objects@{malloc}")
    plain, other = bench.rows()
    assert other["status"] == "ok" and malloc in other["malloc"] and malloc not in plain["malloc"]
    for column in ("checksum", "peak_bytes", "allocations"):
        assert other[column] == plain[column]


@pytest.mark.many_workers
def test_more_cases_than_may_run_at_once_all_get_ratios(bench):
    bench("run --dt 0.1 --loops 20 --rounds 1 --strategy", ",".join(["ring"] * 260))
    assert [bool(row["ratio"]) for row in bench.rows()] == [True] * 260


def test_google_benchmarks_variables_do_not_reach_the_workers(bench):
    bench(f"run {SHORT} --strategy ring",
          env={**os.environ, "BENCHMARK_FILTER": "nothing", "BENCHMARK_LIST_TESTS": "true"})
    assert float(bench.rows()[0]["seconds"]) > 0


def test_a_burst_that_only_the_warm_up_sees_is_warned_of(bench):
    def warns(**keys):
        emitters = [{"rate": 50, "life": 1}, {"bursts": [{"count": 100}], "life": 1, **keys}]
        workload = bench.write("w.json", json.dumps({"emitters": emitters}))
        run = bench("run --force --loops 10 --rounds 1 --strategy ring --workload", workload)
        return "play only once" in run.stderr

    assert warns() and not warns(duration=1, loop=True)


@pytest.mark.heap_meter
def test_steady_allocations_tell_a_pool_from_a_list(bench):
    bench("run --workload fountain --live 119 --loops 600 --rounds 1 "
          "--strategy list-of-objects,dual-list-splice")
    rows = bench.by_strategy()
    assert rows["list-of-objects"]["steady_allocations"] == "600"
    assert rows["dual-list-splice"]["steady_allocations"] == "0"


@pytest.mark.heap_meter
def test_the_answer_obeys_needs_and_budget(bench):
    sweep = "run --live 4000 --loops 50 --rounds 2 --force --strategy soa-simd,slot-map"
    answer = " ".join(bench(f"{sweep} --needs handle").stdout.split("Answer")[1].split())
    for part in ("that keeps handle:", "4,000 particles: slot-map", "std::vector", "slot_map.hpp"):
        assert part in answer
    assert "no strategy that fits" in bench(f"{sweep} --memory-budget 1KiB").stdout


@pytest.mark.heap_meter
def test_pools_do_each_instances_work_and_give_up_grouping(bench, root):
    sweep = ("run --loops 900 --instances 7 --rounds 1 --render --force "
             "--strategy soa-pool,vector-pool")
    output = bench(f"{sweep} --workload", f"explosions,{root}/examples/campfire.json").stdout
    assert "gives up grouping by emitter, spawn order" in output
    assert {row["status"] for row in bench.rows()} == {"ok"}
    assert "has no strategy" in bench(f"{sweep} --workload fountain --needs grouping").stdout
    assert {row["steady_allocations"] for row in bench.rows()} == {"0"}


def test_a_label_stays_text(bench):
    label = '=1+1,"two"\nlines é'
    bench(f"run {SHORT} --strategy swap-vector", "--label", label)
    assert bench.document()["results"][0]["label"] == label
    assert bench.rows()[0]["label"] == "'" + label


@pytest.mark.linux
def test_a_locale_with_decimal_commas_changes_nothing(bench):
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("needs the locales package")
    subprocess.run(["localedef", "-ide_DE", "-fUTF-8", bench.folder / "de_DE.UTF-8"], check=True)
    german = {**os.environ, "LOCPATH": str(bench.folder), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    output = bench(f"run {SHORT} --strategy swap-vector --detail", env=german).stdout
    assert "dt 0.01, 1,000 loops" in output
    assert bench.rows()[0]["dt"] == "0.01" and float(bench.rows()[0]["seconds"]) > 0


def test_shards_cover_the_sweep_once(bench):
    cells = []
    for shard in (1, 2):
        bench(f"run --strategy swap-vector --loops 100 --rounds 1 --force --shard {shard}/2")
        cells += [row["dt"] for row in bench.rows()]
    assert sorted(cells) == ["0.001", "0.01", "0.1"]


def test_the_sweep_in_the_results_is_a_config(bench):
    bench(f"run {SHORT} --strategy swap-vector,swap-vector")
    config = bench.write("again.json", json.dumps(bench.document()["sweep"]))
    bench("run --force --config", config)
    assert list(bench.by_strategy()) == ["swap-vector", "swap-vector#2"]


def test_gbench_json_works_with_googles_compare(bench):
    bench("gbench --live 100 --loops 100 --benchmark_filter=^s[ow]a.?-(simd|vector) "
          "--benchmark_min_time=0.01 --benchmark_out=a.json")
    results = bench.folder / "a.json"
    assert len(json.loads(results.read_text())["benchmarks"]) == 2
    compare = Path("/usr/share/benchmark/compare.py")
    if not compare.exists() or sys.prefix != "/usr":
        pytest.skip("Google's compare.py is not installed for this Python")
    command = [sys.executable, compare, "filters", results, "swap-vector", "soa-simd"]
    assert "[swap-vector vs. soa-simd]" in subprocess.check_output(command, text=True)
