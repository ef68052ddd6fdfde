"""Runs of several sweeps, and the screen that they end with."""

import html
import json

import pytest

from particlebench import plot


@pytest.mark.thorough
def test_the_default_of_the_script_is_the_game_and_the_2004_sweep(bench):
    both = bench("run --dry-run --default-preset game,quick --label x").stdout
    assert both.count("sprite model, cold cache, rendered") == 3 and both.count("classic") == 3
    for flags in ("", "--default-preset game,quick --size 64"):
        assert "sprite" not in bench(f"run --dry-run {flags}").stdout


def test_the_game_preset_takes_a_users_effect(bench, root):
    plan = bench("run --dry-run --preset game --workload", root / "examples/campfire.json").stdout
    assert "campfire, 400 instances, sprite model" in plan and "in 3 cells" in plan
    assert "in 2 cells" in bench("run --dry-run --preset game --live 9 --instances 2").stdout


def test_the_terminal_and_the_report_give_the_same_answer(bench):
    config = {"strategy": "swap-vector,soa-pool", "rounds": 2, "loops": 12, "split": True,
              "sweeps": [
                  {"model": "sprite", "render": True, "live": 25, "instances": 1000, "dt": 0.1},
                  {"live": 10000, "strategy": "swap-vector,soa-pool,ring"}]}
    output = bench("run --config", bench.write("c.json", json.dumps(config))).stdout
    answer = [line.strip() for line in output.split("\nAnswer\n")[1].splitlines()]
    assert len(answer) <= 24 and any("1,000 emitters of 25 (steady)" in line for line in answer)
    drawn, _, plain, *_ = bench.rows()
    assert 0 < float(drawn["births_share"]) + float(drawn["draw_share"]) < 1
    assert plain["births_share"] and not plain["draw_share"] and len(bench.rows()) == 5

    plot.main([str(bench.out), "--max-charts", "0"])
    page = html.unescape((bench.out / "plots/report.html").read_text())
    assert all(line in page for line in answer)
    again = bench.write("again.json", json.dumps(bench.document()["sweep"]))
    assert "5 cases in 2 cells" in bench("run --dry-run --config", again).stdout


def test_a_run_with_nothing_in_it_has_no_winner(bench):
    empty = bench.write("w.json", '{"emitters": [{"rate": 0.00001, "life": 1}]}')
    output = bench("run --loops 50 --rounds 1 --strategy ring --workload", empty).stdout
    assert "nothing was spawned" in output and "Fastest" not in output and "Answer" not in output
