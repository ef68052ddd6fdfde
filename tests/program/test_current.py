"""A model that holds its game's code as it is today."""

import os
import re
import subprocess
import textwrap

import pytest

SWEEP = "--live 50 --instances 3 --loops 20 --rounds 1 --strategy swap-vector"


def test_another_order_and_other_rounding_are_the_same_work(awkward):
    awkward(f"run --model ported --render {SWEEP}")
    assert [(row["strategy"], row["status"], row["baseline"]) for row in awkward.rows()] == [
        ("swap-vector", "ok", "current"), ("current", "ok", "current")]
    assert awkward.by_strategy()["current"]["winner"] != "1"


@pytest.mark.parametrize("model, difference", [
    ("ported-slower", "the field 'y' at byte 4 is"),
    ("ported-lives-longer", r"it has \d+ particles, where the model has")])
def test_a_wrong_port_stops_the_run(awkward, model, difference):
    report = awkward(f"run --model {model} {SWEEP}", status=1).stdout
    assert re.search(rf"First in frame \d+, emitter [123]: {difference}", report)
    assert not any(row["seconds"] for row in awkward.rows())


def test_a_game_with_one_array_has_one_container_and_the_same_births(awkward):
    def run(model, more=""):
        awkward(f"run --model {model} --render --force {SWEEP} {more}")
        return awkward.by_strategy()["swap-vector"]

    apart, together = run("ported"), run("ported-one-array", "--paused 30%")
    assert (together["emitters"], together["paused"]) == ("3", "0")
    assert together["updates"] == apart["updates"]
    assert 3 * int(together["container_bytes"]) == int(apart["container_bytes"])
    assert awkward.by_strategy()["current"]["status"] == "ok"


@pytest.mark.tooling
def test_the_code_to_paste_plays_the_examples_own_types(bench, root):
    example = root / "examples/current_code"
    report = bench("run --live 50 --instances 20 --cache cold --render --loops 8 --rounds 1 "
                   "--flags=-O2 --strategy soa-emitters --with",
                   example / "embers_model.cpp").stdout
    assert re.search(r"your code today +[\d.]+\n.*pool.* > [\d.]+\n", report)
    code = textwrap.dedent(re.search(r"To use soa-emitters.*\n((?: {4}.*\n)+)", report)[1])
    source = bench.write("game.cpp", f"""#include "{example}/embers_port.hpp"
using EmbersModel = EmbersPort;
{code}
int main() {{
  Effect effects[]{{{{particles.create(Torch{{}}), {{Ember{{.vy = 2, .life = 9}}}}}}}};
  EmberVertex vertices[2]{{}};
  return frame(effects, 1, vertices) == 1 && vertices[0].y == 5 ? 0 : 1;
}}""")
    subprocess.run([os.environ.get("CXX", "c++"), "-std=c++20", f"-I{root}/strategies/include",
                    source], cwd=bench.folder, check=True)
    assert subprocess.run(bench.folder / "a.out").returncode == 0
