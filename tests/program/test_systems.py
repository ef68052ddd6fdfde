"""What must hold on every system, and what one may lack."""

import csv
import json
import os
from pathlib import Path

import pytest
from conftest import FOR_LINUX, FOR_WINDOWS

SHORT = "--loops 200 --rounds 2"
SWEEPS = {
    "basic": "run --workload steady,sparks,explosions,waves --live 300 --kernel collide,fixed "
             "--render --loops 150 --strategy soa-simd",
    "sprite": "run --model sprite --live 100 --instances 3 --render --loops 50 --strategy soa-pool",
    "alloc": "alloc --pattern bulk,churn,mixed,frame --count 300 --loops 9 --allocator size-class",
}


@pytest.mark.parametrize("sweep", SWEEPS)
def test_every_system_does_the_work_that_linux_does(bench, sweep):
    with open(Path(__file__).with_name("checksums.csv"), newline="", encoding="utf-8") as file:
        expected = [row[1:] for row in csv.reader(file) if row[0] == sweep]
    bench(f"{SWEEPS[sweep]} --rounds 1")
    assert [[row[name] for name in ("workload", "kernel", "status", "checksum")]
            for row in bench.rows()] == expected


def test_paths_and_text_may_be_any_unicode(bench):
    name = "火花 Ünï🔥"
    bench.out = bench.folder / name / "結果"
    workload = bench.write(f"{name}.json", '{"emitters": [{"rate": 50, "life": 1}]}')
    run = bench(f"run {SHORT} --strategy ring --label", name, "--workload", workload)
    assert (bench.rows()[0]["label"], bench.rows()[0]["workload"]) == (name, name)
    assert name in run.stdout and "結果" in run.stderr

    # A trace reaches the workers through a temporary file.
    temporary = dict.fromkeys(["TMPDIR", "TMP", "TEMP"], str(bench.out))
    trace = bench.write(f"{name}.csv", "frame,op,id,bytes\n0,alloc,a,17\n1,free,a,\n")
    bench("alloc --rounds 1 --force --allocator malloc --trace", trace,
          env={**os.environ, **temporary})
    assert bench.rows()[0]["operations"] == "2"
    bench.write(f"{name}/{name}.json", workload.read_bytes())
    bench(f"run {SHORT} --force --strategy ring --config",
          bench.write(f"{name}/sweep.json", json.dumps({"workload": f"{name}.json"})))
    assert bench.rows()[0]["workload"] == name
    assert name in bench.refuses("run --config", bench.folder / f"{name}.missing")


def test_timed_workers_are_pinned_or_the_run_says_not(faulty):
    run = faulty(f"run {SHORT} --dt 0.01 --strategy obeys")
    recorded = set(faulty.rows()[0]["cpus"].split())
    if FOR_LINUX or FOR_WINDOWS:
        allowed = [line.strip() for line in (faulty.folder / "cpus").read_text().splitlines()]
        assert recorded and recorded <= set(allowed)
    else:
        assert not recorded and "asks for the performance cores" in run.stderr


def test_what_a_system_lacks_is_empty_or_skipped_with_the_reason(bench):
    if FOR_LINUX:
        pytest.skip("Linux lacks none of these")
    run = bench("alloc --pattern mixed --loops 20 --rounds 1 --detail "
                "--allocator malloc,malloc@mimalloc")
    plain, other = bench.rows()
    assert (other["status"], other["note"]) == (
        "skipped", "this system cannot change a program's malloc")
    assert "hardware counters are empty" in run.stdout and plain["cycles_per_update"] == ""
    assert int(plain["memory_bytes"]) >= int(plain["peak_live_bytes"]) > 0
    if FOR_WINDOWS:
        assert plain["rounding_waste_bytes"] == "" and plain["malloc"].endswith(".dll")
        assert bench.document()["conditions"]["load"] is None


def test_frames_shorter_than_the_clock_can_tell_get_no_figures(bench):
    if not FOR_WINDOWS:
        pytest.skip("only Windows' clock is sure to be that coarse")
    idle = {"emitters": [{"rate": 1, "life": 1}]}
    bench(f"run {SHORT} --strategy swap-vector --workload", bench.write("w.json", json.dumps(idle)))
    (row,) = bench.rows()
    assert (row["frame_p50_ns"], row["frame_max_ns"]) == ("", "") and "clock" in row["note"]
    assert float(row["seconds"]) > 0
