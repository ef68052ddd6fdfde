"""Emitters with state of their own, that pause, hide and are sorted."""

import json
import re

import pytest

from particlebench import cases
from particlebench.results import read_results

SMALL = "--live 40 --instances 20 --dt 0.1 --loops 60 --rounds 1"


def test_a_pause_saves_its_share_of_the_updates_and_hiding_saves_none(bench):
    bench(f"run {SMALL} --paused 0,25% --hidden 0%,0.5 --strategy swap-vector,soa-emitters")
    rows = [row for row in bench.rows() if row["strategy"] == "soa-emitters"]
    assert {row["status"] for row in bench.rows()} == {"ok"}
    whole, hidden, paused, both = (int(row["updates"]) for row in rows)
    assert whole == hidden and paused == both == pytest.approx(0.75 * whole, rel=0.05)
    assert "rendered, 25% paused, 50% hidden" in rows[-1]["title"]
    assert cases.prepare(read_results([bench.out]))["cell_id"].nunique() == 4


@pytest.mark.parametrize("flags, reason", [
    ("--model authored", "cannot tell one emitter from another"),
    ("--model sprite --paused 10%", "cannot pause, hide or sort"),
    ("--sort", "cannot pause, hide or sort")])
def test_a_pool_that_mixes_emitters_is_skipped_with_the_reason(bench, flags, reason):
    bench(f"run {SMALL} {flags} --strategy soa-emitters,soa-pool,vector-pool,soa-by-hand")
    emitters, *pools, by_hand = bench.rows()
    assert emitters["status"] == "ok" and all(reason in pool["note"] for pool in pools)
    if "--model" in flags:
        assert (by_hand["status"], by_hand["winner"]) == ("ok", "0")
        assert float(emitters["making_ns"]) > 0
    else:
        assert "only for the models sprite and authored" in by_hand["note"]


@pytest.mark.parametrize("flags, cause", [
    ("--paused 10", "such as 10% or 0.1"), ("--hidden 95%", "from 0% to 90%"),
    ("--paused -1%", "from 0%"), ("--hidden some", "must be a share")])
def test_a_share_that_is_unclear_is_refused(bench, flags, cause):
    assert cause in bench.refuses(f"run {flags}")


def test_sorting_needs_a_depth(awkward):
    assert "static float depth" in awkward.refuses("run --model outlives --sort")


def test_an_emitter_moves_and_reaches_every_function(awkward):
    """Its particle lives as many frames as the emitter has moved, and leaves as many children."""
    burst = {"starts_empty": True, "emitters": [
        {"delay": 0.4, "duration": 0.01, "life": 100, "bursts": [{"time": 0, "count": 1}]}]}
    awkward("run --model walks --dt 0.1 --loops 30 --rounds 1 --sort --strategy "
            "swap-vector,soa-emitters --workload", awkward.write("w.json", json.dumps(burst)))
    # Born on the 5th move, with 5 frames; dead on the 9th, with 9 children of one frame.
    assert {(row["status"], row["updates"]) for row in awkward.rows()} == {("ok", "14")}
    awkward(f"run --model walks {SMALL} --paused 30% --hidden 30% --force "
            "--strategy swap-vector,soa-emitters")


def test_the_proof_checks_the_depth_order(awkward):
    awkward(f"run --model fickle-depth {SMALL} --sort --strategy swap-vector", status=1)
    assert "not in depth order" in awkward.rows()[0]["note"]


def test_twice_the_work_is_clearly_slower_and_a_copy_is_not(faulty):
    """Slices are paired, so a busy host moves these ratios by far less than the limits allow."""
    faulty("run --live 2500 --kernel collide --loops 400 --rounds 6 "
           "--strategy swap-vector,works-twice,same-as-vector")
    twice, copy = (faulty.by_strategy()[name] for name in ("works-twice", "same-as-vector"))
    assert twice["status"] == copy["status"] == "ok" and twice["rank"] == "3"
    assert float(twice["ratio"]) > 1.4 and float(twice["ratio"]) > 1.4 * float(copy["ratio"])
    assert twice["tied_with_baseline"] == "0" and 0.75 < float(copy["ratio"]) < 1.3


def test_the_built_in_workloads_are_the_documented_ones(bench, root):
    table = (root / "docs/workloads.md").read_text().split("\n## ")[1]
    assert re.findall(r"^\| `(\w+)`", table, re.MULTILINE) == \
        bench("list --workloads").stdout.split()
