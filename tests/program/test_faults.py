import time

import pytest

SHORT = "--dt 0.01 --loops 200 --rounds 2"
LONG = "run --strategy swap-vector,obeys --dt 0.1,0.05,0.02 --loops 200 --rounds 6"


def test_each_fault_gets_its_status_and_the_rest_finish(faulty):
    expected = {
        "swap-vector": "ok", "skips-a-frame": "mismatch", "changes-a-colour": "mismatch",
        "drops": "mismatch", "crashes": "crashed", "hangs": "timeout",
        "exhausts-memory": "out-of-memory",
    }
    faulty(f"run {SHORT} --timeout 2 --strategy {','.join(expected)}", status=1)
    rows = faulty.by_strategy()
    assert {name: row["status"] for name, row in rows.items()} == expected
    assert [name for name, row in rows.items() if row["seconds"]] == ["swap-vector"]


def test_the_others_finish_when_the_baseline_crashes(faulty):
    faulty(f"run {SHORT} --strategy crashes,ring", status=1)
    ring = faulty.by_strategy()["ring"]
    assert (ring["status"], ring["ratio"]) == ("ok", "") and float(ring["seconds"]) > 0


def test_verify_and_alloc_catch_wrong_strategies(faulty, awkward):
    verified = awkward("verify --model has-side-effects --strategy stable-vector", status=1)
    assert "mismatch" in verified.stdout
    faulty("alloc --pattern churn --loops 5 --rounds 1 --allocator malloc,overlapping", status=1)
    assert faulty.by_strategy()["overlapping"]["status"] == "mismatch"


@pytest.mark.heap_meter
def test_memory_that_the_meter_cannot_see_fits_no_budget(faulty):
    report = faulty(f"run {SHORT} --strategy unseen,ring --memory-budget 1KiB").stdout
    row = faulty.by_strategy()["unseen"]
    assert (row["status"], row["memory_bytes"], row["qualifies"]) == ("ok", "", "0")
    assert "memory unknown" in row["note"] and "no strategy that fits" in report


@pytest.mark.heap_meter
def test_an_allocator_with_no_waste_has_known_memory_on_two_threads(faulty):
    faulty("alloc --threads 2 --loops 50 --rounds 1 --allocator on-malloc")
    assert [row["memory_bytes"] == row["peak_bytes"] != "" for row in faulty.rows()] == [True, True]


@pytest.mark.heap_meter
@pytest.mark.linux
def test_the_meter_sees_the_rarer_calls_under_any_malloc(faulty):
    faulty("alloc --pattern bulk --count 100 --loops 1 --rounds 1 "
           "--allocator on-rare-calls,on-rare-calls@mimalloc")
    assert {row["allocations"] for row in faulty.rows() if row["status"] == "ok"} == {"501"}


def test_a_strategys_own_spike_is_its_worst_frame(faulty):
    # Enough instances for a frame to outlast ten ticks of Windows' clock.
    faulty(f"run {SHORT} --instances 40 --strategy spikes")
    row = faulty.rows()[0]
    assert float(row["frame_p50_ns"]) < 5e6 <= float(row["frame_max_ns"])


def hold_a_worker(program):
    program.write("hold", "")
    program.wait_until((program.folder / "heartbeat").exists)


def test_no_worker_outlives_its_parent(faulty):
    def has_stopped():
        before = (faulty.folder / "heartbeat").stat().st_size
        time.sleep(0.5)
        return (faulty.folder / "heartbeat").stat().st_size == before

    faulty.write("hold", "")
    run = faulty.start(f"run {SHORT} --strategy obeys")
    try:
        hold_a_worker(faulty)
        faulty.wait_until(lambda: not has_stopped())
    finally:
        run.kill()
        run.wait()
    faulty.wait_until(has_stopped)


@pytest.mark.parametrize("gently", [True, False])
def test_a_stopped_run_keeps_its_cells_and_resumes(faulty, gently):
    run = faulty.start(LONG)
    try:
        faulty.wait_until(lambda: (faulty.out / "results.csv").exists() and faulty.rows())
        hold_a_worker(faulty)
        assert "another run" in faulty.refuses(LONG + " --force")
        if gently:
            faulty.interrupt(run)
            assert run.wait(60) == 130
    finally:
        run.kill()
        run.wait()
    (faulty.folder / "hold").unlink()
    kept = faulty.rows()
    assert 2 <= len(kept) < 6 and not faulty.document()["complete"]

    assert "sweep differs" in faulty.refuses(LONG + " --resume --seed 1")
    resumed = faulty("run --resume").stderr
    assert f"resuming: {len(kept) // 2} of 3" in resumed
    assert faulty.rows()[:len(kept)] == kept or "has become quieter" in resumed
    assert len(faulty.rows()) == 6 and faulty.document()["complete"]


def test_resume_with_another_timeout_runs_timed_out_cells_again(faulty):
    sweep = f"run {SHORT} --strategy ring,spikes"
    faulty(sweep + " --timeout 0.004", status=1)
    faulty(sweep + " --timeout 0.004 --resume", status=1)
    faulty(sweep + " --resume")
    assert [row["status"] for row in faulty.rows()] == ["ok", "ok"]
    assert len(faulty.document()["results"]) == 2 and faulty.document()["complete"]


def test_resume_runs_a_case_again_whose_worker_was_killed(bench):
    sweep = "run --dt 0.01,0.02 --loops 200 --rounds 2 --strategy ring"
    bench(sweep)
    results = bench.out / "results.json"
    results.write_text(results.read_text().replace('"status":"ok"', '"status":"crashed"', 1))
    bench(sweep + " --resume")
    assert [(row["cell"], row["status"]) for row in bench.rows()] == [("1", "ok"), ("2", "ok")]


@pytest.mark.many_workers
def test_a_large_sweep_journals_its_last_cells(bench):
    # Strategies that are skipped make many rows in no time.
    counts = ",".join(map(str, range(1, 28)))
    sweep = f"alloc --pattern mixed --loops 1 --rounds 1 --count {counts} --allocator malloc"
    sweep += ",bin" * 40
    run = bench.start(sweep)
    journal = bench.out / "results.journal"
    bench.wait_until(lambda: journal.exists() and journal.read_text().endswith("\n"))
    run.kill()
    run.wait()
    done = len(bench.document()["results"]) // 41 + journal.exists()
    resumed = bench(sweep + " --resume").stderr
    assert f"resuming: {done} of 27" in resumed
    assert len(bench.rows()) == 27 * 41 and not journal.exists()


def test_resume_refuses_another_build_or_machine(bench, faulty):
    sweep = f"run {SHORT} --strategy ring"
    bench(sweep)
    assert "build differs" in faulty.refuses(sweep + " --resume")
    results = bench.out / "results.json"
    results.write_text(results.read_text().replace('"cpu": "', '"cpu": "other ', 1))
    assert "machine differs" in bench.refuses(sweep + " --resume")


@pytest.mark.linux
def test_results_are_replaced_only_by_force_and_survive_a_full_disk(bench):
    bench(f"run {SHORT} --strategy ring")
    before = bench.rows()
    assert "--force" in bench.refuses(f"run {SHORT}")

    def little_room():
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (40000, 40000))

    result = bench(f"run {SHORT} --force", status=1, preexec_fn=little_room)
    assert "cannot write" in result.stderr and "results.json" in result.stderr
    assert bench.rows() == before and len(bench.document()["results"]) == 1
    assert sorted(path.name for path in bench.out.iterdir()) == ["results.csv", "results.json"]
