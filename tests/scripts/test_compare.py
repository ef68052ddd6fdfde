import pytest

from particlebench import compare
from particlebench.cli import InputError
import sample_results
from sample_results import RESULTS_2004, write

SETTLED = {"settled": 1, "probe_floor": 0.9, "probe_multiply_ns": 1, "speed_shift": 0.002,
           "updates": 2500000, "checksum": "0x01", "seed": 2004}


def row(*case, **changes):
    return sample_results.row(*case, **{**SETTLED, **changes})


def cell():
    return sample_results.cell(**SETTLED)


@pytest.fixture
def run(tmp_path, capsys):
    def run_compare(old, new, *flags):
        status = compare.main([write(tmp_path / "old.csv", old), write(tmp_path / "new.csv", new),
                               *flags])
        return status, " ".join(capsys.readouterr().out.split())
    return run_compare


@pytest.mark.parametrize("new, status, text", [
    (row("ring", 1.2), 1, "5 ms 6 ms +20.0% slower"),
    (row("ring", 1.04), 0, "+4.0% slower"),
    (row("ring", 0.5), 0, "-50.0% faster"),
    (row("ring", 1.2, ratio_low=0.9, ratio_high=1.6), 0, "+20.0% within 61%"),
    (row("ring", 1.2, noise_floor=0.8), 0, "+20.0% within 51%"),
    (row("ring", 0.5, status="crashed"), 1, "5 ms crashed newly fails"),
    (row("ring", 0.5, status="lossy"), 1, "newly lossy"),
])
def test_fail_above(run, new, status, text):
    result, output = run([row("ring")], [new], "--fail-above", "5%")
    assert result == status and text in output


def test_without_a_limit_nothing_fails(run):
    assert run([row()], [row(status="crashed")])[0] == 0


def test_an_old_failure_is_no_regression(run):
    status, output = run(cell(), cell(), "--fail-above", "0")
    assert status == 0 and "5 cases in both: 4 within their noise, 1 still fails" in output


def test_another_machine_is_compared_by_time_and_is_no_regression(run):
    assert "Comparing times" in run([row()], [row(seconds=1)])[1]
    elsewhere = [row(seconds=1, machine="Other")]
    assert "old.csv is 200.00x as fast as new.csv" in run([row()], elsewhere)[1]
    assert "Comparing times, from different machines" in run([row()], elsewhere)[1]
    status, output = run([row()], elsewhere, "--fail-above", "5%")
    assert status == 0 and "Comparing ratios to swap-vector, from different machines" in output
    assert run([row()], elsewhere, "--fail-above", "5%", "--by", "time")[0] == 1


@pytest.mark.parametrize("doubt", [{"settled": 0}, {"settled": ""}, {"probe_floor": 1.7}])
def test_a_time_is_evidence_only_when_both_runs_settled(run, doubt):
    slower = [row(seconds=0.008, **doubt)]
    status, output = run([row()], slower, "--fail-above", "5%")
    assert status == 0 and "Comparing ratios" in output
    assert ("Not settled: the host was busy" in output) == (doubt == {"settled": 0})
    assert run([row()], slower, "--fail-above", "5%", "--by", "time")[0] == 1
    assert run([row("ring")], [row("ring", 1.15, **doubt)], "--fail-above", "5%")[0] == 1


def test_a_slower_clock_is_no_regression(run):
    assert run([row()], [row(seconds=0.0055, probe_multiply_ns=1.1)], "--fail-above", "5%")[0] == 0
    assert run([row()], [row(seconds=0.0065, probe_multiply_ns=1.1)], "--fail-above", "5%")[0] == 1


def test_a_ratio_confirms_what_a_noisy_time_suggests(run):
    old = [row("ring", speed_shift=0.4)]
    assert run(old, [row("ring", 1.15)], "--fail-above", "5%")[0] == 1
    assert run(old, [row("ring", seconds=0.00575)], "--fail-above", "5%")[0] == 0
    assert run(old, [row("ring", 1.15, seconds=0.005)], "--fail-above", "5%")[0] == 0


@pytest.mark.parametrize("edit, comparable", [
    ({"updates": 9e7}, False), ({"checksum": "0x02"}, False),
    ({"checksum": "0x02", "flags": "'-Ofast"}, True),
    ({"checksum": "0x02", "seed": 1, "updates": 2510000}, True),
])
def test_other_work_is_not_comparable(run, edit, comparable):
    old = [row(), row("ring"), row(live=7)]
    new = [row(seconds=1, **edit), row("ring", status="lossy", **edit),
           row(live=7, flags=edit.get("flags", "'-O3"))]
    status, output = run(old, new, "--fail-above", "5%")
    assert status == comparable and ("2 not comparable" in output) != comparable


def test_different_baselines_meet_at_swap_vector(run):
    new = [row("ring", 1, baseline="ring", swap_vector_ratio=0.8)]
    assert "0.8x 0.8x +0.0% within 2%" in run([row("ring", 0.8)], new, "--by", "ratio")[1]


def test_cases_that_only_one_has(run):
    output = run([row(), row("gone")], [row(), row(live=7)])[1]
    assert "old file: 1 case steady, 2,500 live, 60 Hz, 1,000 loops: gone" in output
    assert "new file: 1 case steady, 7 live, 60 Hz, 1,000 loops: swap-vector" in output


def test_builds_pair_by_name(run):
    old = [row(build="a"), row(build="b", seconds=1), row(build="c")]
    status, output = run(old, [old[1], old[0]], "--fail-above", "5%")
    assert status == 0 and output.count("1 case in both: 1 within their noise") == 2
    assert "GCC 12 / c: 1 case" in output


def test_unrelated_sources_must_be_chosen(run):
    old, new = [row(machine="A"), row(machine="B")], [row(machine="C"), row(machine="D")]
    with pytest.raises(InputError, match="--old-source"):
        run(old, new)
    output = run(old, new, "--old-source", "B", "--new-source", "C")[1]
    assert output.count("(old) against") == 1 and "B / GCC 12 (old) against C /" in output
    with pytest.raises(InputError, match="no source like 'Z'"):
        run(old, new, "--old-source", "Z")


def test_markdown_keeps_labels_as_text(run):
    rows = [row("a|<b>*c*\n[d](e)")]
    assert r"| a\|\<b\>\*c\* \[d\](e) | 5 ms | 5 ms |" in run(rows, rows, "--markdown")[1]


@pytest.mark.parametrize("limit", ["0.05", "five", "nan%", ""])
def test_unclear_limits_are_refused(run, limit):
    with pytest.raises(InputError, match="such as 5%"):
        run([row()], [row()], "--fail-above", limit)


def test_a_check_of_nothing_does_not_pass(run):
    with pytest.raises(InputError, match="no comparable case"):
        run([row("a")], [row("a", checksum="0x02")], "--fail-above", "5%")


def test_files_that_share_no_case_are_refused(run):
    with pytest.raises(InputError, match="share no case"):
        run([row()], [row(live=7)])


def test_one_name_with_other_caches_is_another_machine(run):
    slower = row("ring", seconds=0.01)
    assert "+100.0% slower" in run([row("ring")], [slower])[1]
    status, output = run([row("ring")], [{**slower, "l2_bytes": 524288}], "--fail-above", "5%")
    assert status == 0 and "512 KiB caches" in output


def test_against_2004(tmp_path, capsys):
    today = [row("bin-list", 2, workload="classic", live="", dt=0.001, loops=50000)]
    compare.main([str(RESULTS_2004), write(tmp_path / "today.csv", today), "--by", "ratio"])
    output = " ".join(capsys.readouterr().out.split())
    assert output.count("1 case in both") == 3 and "bin-list 1.44x 2x +38.5% slower" in output
