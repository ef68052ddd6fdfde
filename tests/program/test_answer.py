"""Runs of several sweeps, and the screen that they end with."""

import html
import json
import os
import re
import subprocess

import pytest

from particlebench import plot

EIGHT = ["static-array", "list-of-pointers", "list-of-objects", "dual-list", "bin-list",
         "swap-vector", "flat-array", "free-list"]


def lines_of(result):
    return (result.stdout + result.stderr).splitlines()


@pytest.mark.thorough
def test_the_default_of_the_script_is_the_eight_and_the_scene(bench):
    both = bench("run --dry-run --scripts=none --label x").stdout
    assert both.count("authored model, cold cache, rendered, 10% paused, 20% hidden") == 3
    assert both.count("classic") == 10 and "95 cases" in both
    for flags in ("", "--scripts=none --size 64"):
        assert "authored" not in bench(f"run --dry-run {flags}").stdout


def test_the_eight_get_a_table_for_each_loop_count_and_an_answer(bench):
    result = bench("run --preset eight --dt 0.1,0.05,0.02 --loops 100,200 --rounds 2")
    tables, answer = result.stdout.split("\nAnswer\n")
    assert len(lines_of(result)) <= 60 and "% of a" not in answer
    assert re.findall(r"(?m)^(\d+) Loops +0.1 +0.05 +0.02$", tables) == ["100", "200"]
    assert re.findall(r"(?m)^([a-z-]+) .* [nmu]s$", tables) == EIGHT * 2
    won = [row for row in bench.rows() if row["winner"] == "1"]
    assert len(won) == 6 == tables.count("> ") - 1
    assert set(re.findall(r"(?:\(classic, [^)]+\):|workload, use) ([\w-]+)", answer)) == {
        row["strategy"] for row in won if row["loops"] == "200"}
    assert list(bench.rows()[0])[:5] == ["strategy", "workload", "model", "dt", "loops"]


@pytest.mark.thorough
@pytest.mark.many_workers
def test_the_first_screen_is_short_and_shows_the_steps(bench):
    result = bench("run --preset eight,scene --rounds 1 --loops 3 --dt 1/60 --strategy",
                   "swap-vector,vector-read-ahead,vector-simd,soa-emitters,bytes-only")
    assert len(result.stdout.splitlines()) <= 41 and max(map(len, result.stdout.split("\n"))) <= 110
    steps = re.findall(r"(?m)^    (a plain|\+ read|\+ SIMD|\+ one|the limit).*?((?: +[>\d.]+)+)$",
                       result.stdout)
    assert len(steps) == 5 and sum(times.count(">") for _, times in steps) == 3
    scene = [row for row in bench.rows() if row["model"] == "authored"]
    shown = [float(time) for _, times in steps for time in times.replace(">", "").split()]
    assert shown[::3] == pytest.approx([float(row["seconds"]) / 3e-6 for row in scene[:5]], 0.01)
    assert int(scene[4]["updates"]) == pytest.approx(int(scene[0]["updates"]), rel=0.05)
    assert all(row["frame_p50_ns"] and not row["frame_p99_ns"] for row in scene)


@pytest.mark.parametrize("preset", ["game", "scene"])
def test_a_users_effect_runs_as_it_is_and_as_a_busy_frame(bench, preset):
    effect = bench.write("w.json", json.dumps(
        {"name": "level", "emitters": [{"rate": 25, "life": 2}] * 4}))
    plan = bench(f"run --dry-run --preset {preset} --workload", effect).stdout
    assert "level, 200 emitters, " in plan and "in 2 cells" in plan
    assert "in 5 cells" in bench(
        f"run --dry-run --preset {preset} --workload", f"{effect},sparks").stdout
    assert "in 2 cells" in bench(f"run --dry-run --preset {preset} --live 9 --instances 2").stdout


def test_the_answer_counts_a_projects_emitters_and_particles(bench):
    effect = bench.write("w.json", json.dumps({"emitters": [{"rate": 10, "life": 1.01}] * 7}))
    output = bench("run --instances 3 --dt 0.1 --loops 10 --rounds 1 --strategy ring --workload",
                   effect).stdout
    assert "21 emitters with about 231 particles in all" in output


@pytest.mark.parametrize("flags, advice", [
    ("--strategy soa-simd --needs order,address", "no strategy that keeps order and address. `"),
    ("--strategy soa-pool --needs grouping", "swap-vector would do"),
    pytest.param("--strategy ring --memory-budget 10", "no strategy that fits in 10 B",
                 marks=pytest.mark.heap_meter),
])
def test_when_nothing_qualifies_it_says_so(bench, flags, advice):
    output = bench(f"run --live 25 --loops 10 --rounds 1 {flags}").stdout
    assert advice in output.split("\nAnswer\n")[1]


@pytest.mark.tooling
def test_the_code_for_every_container_compiles_and_runs(bench, root):
    listed = bench("list").stdout.split("\n\n")[0].splitlines()[1:]
    names = [line.split()[0].split("[")[0] for line in listed if "not built" not in line]
    includes, bodies = set(), []
    for name in names:
        result = subprocess.run([bench.path, "list", "--code", name], capture_output=True,
                                text=True)
        if result.returncode != 0:
            assert "only for comparison" in result.stderr
            continue
        lines = result.stdout.splitlines()
        includes.update(line for line in lines if line.startswith("#"))
        code = [line for line in lines if not line.startswith("#")]
        types, rest = code[:5], code[5:]
        bodies.append("\n".join(rest))
    # Of each effect's two newborns, one outlives the frame.
    calls = "".join(f"""{{
        std::vector<s{i}::Effect> effects(3);
        for (auto& effect : effects) effect.newborns = {{{{0, 4, 1}}, {{}}}};
        Vertex vertices[9]{{}};
        if (s{i}::frame(effects, 0.5F, vertices) != 3 || vertices[2].y != 2) return {i + 1};
    }}""" for i in range(len(bodies)))
    spaces = "".join(f"namespace s{i} {{ {body}\n}}\n" for i, body in enumerate(bodies))
    source = bench.write("all.cpp", "\n".join(
        [*sorted(includes), *types, spaces, f"int main() {{ {calls} }}"]))
    subprocess.run([os.environ.get("CXX", "c++"), "-std=c++20", f"-I{root}/strategies/include",
                    "-DPARTICLEBENCH_NO_TBB", "-DPARTICLEBENCH_NO_FORCED_INLINE", source],
                   cwd=bench.folder, check=True)
    assert len(bodies) >= 30 and subprocess.run(bench.folder / "a.out").returncode == 0


def test_the_terminal_and_the_report_give_the_same_answer(bench):
    config = {"strategy": "swap-vector,soa-pool", "rounds": 2, "loops": 12, "split": True,
              "sweeps": [
                  {"model": "sprite", "render": True, "live": 25, "instances": 1000, "dt": 0.1},
                  {"live": 10000, "strategy": "swap-vector,soa-pool,ring"}]}
    output = bench("run --config", bench.write("c.json", json.dumps(config))).stdout
    answer = [line.strip() for line in output.split("\nAnswer\n")[1].splitlines()]
    assert len(answer) <= 40 and any("1,000 emitters of 25 (dt 0.1)" in line for line in answer)
    drawn, in_simd, plain, *_ = bench.rows()
    assert in_simd["births_share"] and not in_simd["draw_share"]
    assert 0 < float(drawn["births_share"]) + float(drawn["draw_share"]) < 1
    assert plain["births_share"] and not plain["draw_share"] and len(bench.rows()) == 5

    plot.main([str(bench.out), "--max-charts", "0"])
    page = html.unescape((bench.out / "plots/report.html").read_text())
    assert all(line.removeprefix("- ") in page for line in answer)
    again = bench.write("again.json", json.dumps(bench.document()["sweep"]))
    assert "5 cases in 2 cells" in bench("run --dry-run --config", again).stdout


def test_a_run_with_nothing_in_it_has_no_winner(bench):
    empty = bench.write("w.json", '{"emitters": [{"rate": 0.00001, "life": 1}]}')
    output = bench("run --loops 50 --rounds 1 --strategy ring --workload", empty).stdout
    assert "nothing was spawned" in output and "To use" not in output
