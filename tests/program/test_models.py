import os
import subprocess
import time

import pytest
from conftest import FOR_WINDOWS

from particlebench import cases
from particlebench.results import read_results

BOTH = "--strategy swap-vector,soa-simd --rounds 1"
# Ten particles in the first frame, each offered three frames; then it starts again every 1,000.
ONE_SHOT = """{"starts_empty": true, "emitters": [
  {"duration": 0.01, "life": 0.05, "bursts": [{"time": 0, "count": 10}]},
  {"delay": 1000, "duration": 1, "rate": 1, "life": 1}]}"""


@pytest.mark.thorough
def test_the_model_is_an_axis_and_basic_keeps_its_own(bench):
    bench(f"run --model basic,sprite --size 36,64 --kernel collide --live 50 --loops 20 {BOTH}")
    rows = [row for row in bench.rows() if row["strategy"] == "soa-simd"]
    assert [(row["model"], row["particle_bytes"], row["kernel"]) for row in rows] == [
        ("basic", "36", "collide"), ("basic", "64", "collide"), ("sprite", "64", "")]
    assert rows[2]["title"] == "steady, 50 live, sprite model, 60 Hz, 20 loops"
    assert cases.prepare(read_results([bench.out]))["cell_id"].nunique() == 3
    assert "only to the model basic" in bench.refuses("run --model sprite --size 64")
    assert "did you mean 'sprite'" in bench.refuses("run --model sprit")
    assert "sprite" in bench("list").stdout
    assert "/model:authored/" in bench("gbench --model authored --benchmark_list_tests").stdout


def test_older_results_are_of_the_basic_model(root):
    rows = read_results([root / "tests/released/1.0/files/run-results.csv"])
    assert set(rows["model"]) == {"basic"}


def test_with_no_flags_a_users_model_gets_a_game_like_frame(awkward):
    plan = awkward("run --dry-run").stdout
    assert "100 live, 100 emitters, outlives model, cold cache, rendered" in plan
    assert "plain-if model, cold cache, 60 Hz" in plan and "classic" not in plan


def test_a_plain_kernel_with_padding_and_a_pointer_runs_and_gets_advice(awkward):
    report = awkward(f"run --model plain-if --live 100 --loops 50 {BOTH}").stdout
    assert [(row["status"], row["particle_bytes"]) for row in awkward.rows()] == [("ok", "24")] * 2
    assert "add `static constexpr bool simd = true;`" in report.split("\nAnswer\n")[1]


def test_a_model_with_side_effects_is_measured_in_every_container(awkward):
    awkward(f"run --model has-side-effects --live 100 --loops 20 --render {BOTH}")
    assert {row["status"] for row in awkward.rows()} == {"ok"}


def test_slices_shrink_where_a_frame_takes_far_longer_than_planned(awkward):
    def slices(model):
        awkward(f"run --model {model} --live 300 --loops 400 --rounds 1 --force --strategy "
                "swap-vector")
        return len(awkward.document()["results"][0]["samples_ns"][0])

    assert slices("is-slow") > slices("outlives")


def test_the_proof_catches_a_broken_simd_promise(awkward):
    awkward(f"run --model differs-in-packs --live 100 --loops 20 --render {BOTH}", status=1)
    rows = awkward.by_strategy()
    assert rows["swap-vector"]["status"] == "ok" and rows["soa-simd"]["status"] != "ok"


@pytest.mark.parametrize("model, updates, peak",
                         [("outlives", 1000, 10), ("has-children", 1300, 30)])
def test_a_one_shot_container_lives_until_it_is_empty(awkward, model, updates, peak):
    awkward(f"run --model {model} --loops 200 --render {BOTH} --workload",
            awkward.write("once.json", ONE_SHOT))
    rows = [row for row in awkward.rows() if row["status"] != "skipped"]
    assert {(row["status"], int(row["updates"]), int(row["peak_live"]), row["objects_at_end"])
            for row in rows} == {("ok", updates, peak, "0")}
    # MinGW takes a thread's variables from the heap.
    assert all(int(row["end_bytes"] or 0) <= 1024 * FOR_WINDOWS for row in rows)


def test_the_vertices_are_part_of_the_proof(awkward):
    sweep = "run --model has-side-effects --live 50 --loops 20 --force --strategy stable-vector"
    awkward(sweep + " --rounds 1")
    awkward(sweep + " --rounds 1 --render", status=1)
    assert "vertices differ" in awkward.by_strategy()["stable-vector"]["note"]


@pytest.mark.parametrize("model, cause", [
    ("never-dies", "never dies out"), ("multiplies", "multiplies without bound"),
    ("crashes", "Abort"), ("counts-its-calls", "not deterministic"),
    ("seeds-itself", "not deterministic"),
])
def test_a_faulty_model_is_blamed(awkward, model, cause):
    start = time.monotonic()
    report = awkward(f"run --model {model} --live 50 --strategy swap-vector", status=1).stdout
    assert f"the model '{model}'" in report and cause in report
    assert time.monotonic() - start < 30


@pytest.mark.tooling
def test_a_model_that_lacks_a_part_gets_a_short_error(root):
    source = (root / "examples/own_model/spark.cpp").read_text()
    includes = [f"-I{root}/{part}/include"
                for part in ("strategies", "harness", "harness/measured")]
    result = subprocess.run(
        [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", *includes, "-xc++", "-"],
        input=source.replace("Spark spawn(", "Spark make("), capture_output=True, text=True)
    assert "a model needs: static Particle spawn" in result.stderr
    assert result.stderr.count("error:") == 1
