"""The manual's code, the models and the examples compile, and keep their packs unpromised.
.ci/compilers runs this under each compiler."""

import json
import re

import pytest
from compiling import ROOT, only_linux, output_of

pytestmark = only_linux

PLAY = """
#include <cstdio>
#include <particlebench/in_place.hpp>
// Prints whether both ran in packs, once they have played.
template <class P, class V>
void play(std::vector<P> all, auto kernel, auto draw) {
  std::vector<V> vertices(all.size());
  for (int frame = 0; frame < 20; ++frame)
    all.resize(particlebench::update_and_draw_in_place(all, kernel, draw, vertices));
  std::printf("%d", particlebench::runs_in_packs<P>(kernel, draw, vertices));
}
"""
PLAY_MODEL = """
template <class M>
void play_model() {
  using namespace particlebench;
  static_assert(bench::check_model<M>());
  const bench::Sizing sizing;
  const bench::SimulationSetup setup{.dt = 0.1F, .emitters = {&sizing, 1}};
  bench::ModelRules<M> rules(setup);
  const bench::Step step;
  rules.prepare({&step, 1}, {}, setup.dt);
  std::vector<typename M::Particle> all;
  for (std::size_t i = 0; i < 500; ++i) all.push_back(rules.resting(0, i));
  play<typename M::Particle, typename M::Vertex>(all, rules.kernel_for(step, rules.kernel(setup)),
                                                 rules.draw_for(step));
}
"""
MAINS = {
    "games": """
    const Spark spark{{1, 2, 3}, {1, 1, 1}, 0, 5, 7, ""};
    std::vector<Vertex> vertices(9);
    play<Spark, Vertex>({spark}, kernel, draw);
    torches(spark, {}, false, false, vertices);
    std::printf("%d", pb::detail::latest_obstacle == pb::detail::Obstacle::none);""",
    "kernels": """
    const Rain rain;
    const std::vector<Drop> drops(9, {{1, 2}, {3, 4}, 0, 5, 2, 7, {}, false, 0});
    const auto draw = [](const auto& p, auto& v) { v = p.pos; };
    play<Drop, Vec2>(drops, [&](auto& p) { return blow(p, rain), bounce(p); }, draw);
    play<Drop, Vec2>(drops, fall, draw);
    check_packs();""",
}


def blocks_of(page):
    blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    assert len(blocks) >= 2
    return "".join(blocks)


def printed_by(folder, code, *flags):
    (folder / "page.cpp").write_text(code)
    return output_of(folder, "-O2", "-pthread", *flags, folder / "page.cpp")


@pytest.mark.parametrize("page", MAINS)
def test_a_pages_code(tmp_path, page):
    assert printed_by(tmp_path, f"{blocks_of(page)}{PLAY}int main() {{{MAINS[page]}}}") == "11"


def test_the_models(tmp_path):
    built_in = "#include <particlebench/bench/game_models.hpp>\n"
    catalog = json.loads((ROOT / "harness/catalog/catalog.json").read_text())
    own = blocks_of("models") + (ROOT / "examples/own_model/spark.cpp").read_text()
    names = [*re.findall(r"PARTICLEBENCH_MODEL\((\w+),", own),
             *(f"pb::bench::{model['type']}" for model in catalog["models"][1:])]
    code = built_in + re.sub(r"PARTICLEBENCH_MODEL\(.*", "", own) + PLAY + PLAY_MODEL
    plays = "".join(f"play_model<{name}>();" for name in names)
    basic = """
    using Draw = pb::bench::BasicRules<pb::Particle, pb::EulerKernel>::Draw;
    const auto basic = [](auto particle, auto kernel) {
      play<decltype(particle), pb::bench::BasicVertex>({particle}, kernel, Draw{});
    };
    basic(pb::Particle{.y = 9, .lifespan = 9}, pb::EulerKernel(0.1F));
    basic(pb::BasicParticle<1024>{.y = 9, .lifespan = 9}, pb::CollideKernel(0.1F));
    basic(pb::FixedParticle{.lifespan = 900'000}, pb::FixedKernel(0.1F));"""
    flags = ["-DPARTICLEBENCH_NO_TBB", "-ffunction-sections", "-Wl,--gc-sections"]
    assert printed_by(tmp_path, f"{code}int main() {{{plays}{basic}}}", *flags) == "1" * 8


def test_the_example_game(tmp_path):
    report = output_of(tmp_path, "-O2", "-ffp-contract=off", ROOT / "examples/game/game_loop.cpp")
    assert "the same vertices" in report and "Both ran in SIMD packs" in report
