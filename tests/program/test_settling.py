"""Rounds, budgets and CPUs. Nothing here depends on the host's being quiet."""

import os
import subprocess

import pytest

SMALL = "run --live 250 --loops 200 --force --detail " \
    "--strategy swap-vector,list-of-objects,slot-map"


def test_explicit_rounds_are_exact_and_too_few_claim_nothing(bench):
    result = bench(f"{SMALL} --rounds 3 --max-time 0.001")
    tables, answer = result.stdout.split("\nAnswer\n")
    assert tables.count(" ~+-") + tables.count(" ~?") == 2 and "did not settle" in result.stderr
    assert all("busy" in part.split("settled:")[1] for part in (tables, answer))
    for row in bench.document()["results"]:
        assert (row["rounds"], len(row["samples_ns"]), row["settled"]) == (3, 3, 0)
        assert 0 <= row["quiet_share"] <= 1 and row["ratio_low"] <= row["ratio"]


def test_a_time_budget_ends_the_rounds_and_overrides_a_configs_rounds(bench):
    bench(f"{SMALL} --max-time 0.001 --config", bench.write("c.json", '{"rounds": 9}'))
    assert {row["rounds"] for row in bench.rows()} == {"2"}
    assert "max-time" in bench.refuses(f"{SMALL} --max-time soon")


def test_rounds_are_added_and_only_settled_tables_claim_95_percent(bench):
    output = bench(f"{SMALL} --max-time 3").stdout
    rows = bench.rows()
    assert all(int(row["rounds"]) >= 5 for row in rows if row["settled"] == "1")
    assert all((row["settled"] == "1") == (row["why_unsettled"] == "") for row in rows)
    assert ("Not settled" not in output) == all(row["settled"] == "1" for row in rows)


def test_frame_times_agree_with_the_mean(bench):
    # Enough particles for a frame to outlast ten ticks of Windows' clock.
    bench(f"{SMALL.replace('250', '10000')} --rounds 2 --workload steady,explosions")
    for row in bench.document()["results"]:
        mean = row["seconds"] * 1e9 / row["loops"]
        assert row["frame_p50_ns"] <= row["frame_p99_ns"] <= row["frame_max_ns"]
        assert row["frame_max_ns"] >= mean >= row["frame_p50_ns"] / 2


@pytest.fixture
def one_cpu():
    return {"preexec_fn": lambda: os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})}


@pytest.mark.linux
def test_taskset_is_honoured_and_recorded(bench, one_cpu):
    result = bench(f"{SMALL},soa-parallel --rounds 2 --threads 2", **one_cpu)
    assert {row["cpus"] for row in bench.rows()} == {str(max(os.sched_getaffinity(0)))}
    assert "more than the 1 CPU here" in result.stderr


@pytest.mark.linux
@pytest.mark.thorough
def test_slices_that_another_process_interrupts_are_not_quiet(bench, one_cpu):
    with subprocess.Popen(["yes"], stdout=subprocess.DEVNULL, **one_cpu) as hog:
        try:
            bench("run --live 100000 --dt 2 --loops 4 --rounds 5 --strategy list-of-objects",
                  **one_cpu)
        finally:
            hog.kill()
    (row,) = bench.rows()
    assert (row["settled"], row["why_unsettled"]) == ("0", "the host was busy")
