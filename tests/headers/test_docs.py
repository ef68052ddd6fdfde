"""The manual's code, the models and the examples compile, and pass the check of packs.
.ci/compilers runs this under each compiler."""

import re

import pytest
from compiling import ROOT, only_linux, output_of

pytestmark = only_linux

PLAY = """
#include <cassert>
#include <cstdio>
#include <particlebench/in_place.hpp>
// Prints whether both are in pb::simd.
template <class P, class V>
void play(std::vector<P> all, auto kernel, auto draw) {
  std::vector<V> vertices(all.size());
  for (int frame = 0; frame < 20; ++frame)
    all.resize(particlebench::update_and_draw_in_place(all, kernel, draw, vertices));
  std::printf("%d", particlebench::detail::policy_of<decltype(kernel)> ==
                    particlebench::detail::Policy::simd);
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
    std::vector<Vertex> vertices(9), sorted(9);
    play<Spark, Vertex>({spark}, kernel, draw);
    const pb::Bounds box = torches(spark, {}, false, false, vertices);
    const Vec3 at = vertices[0].pos;
    assert(at.x > 1 && box.low[0] <= at.x && at.x <= box.high[0] && box.high[2] >= at.z);

    const Spark dying{{}, {}, 9, 2, 0, ""};
    std::vector<Spark> sparks{spark, dying}, children;
    frame(sparks, vertices);
    other_forms(sparks, nullptr, 0, vertices);
    assert(sparks.size() == 1 && vertices[0].pos.x == sparks[0].pos.x);
    pb::SoaSimd<Spark> soa;
    assert(frame(soa, spark, vertices) == 1);
    soa.spawn(dying), burst(soa, children);
    Spark array[3]{dying, spark};
    std::size_t count = 2;
    burst(array, count, 3, children);
    assert(soa.size() == 2 && count == 2 && array[1].age == 0);

    pb::SoaEmitters<Spark, Torch> pool;
    struct { int workers() { return 2; } void parallel_for(int, pb::Job job) { job(0); } } engine;
    lend_threads(pool, engine);
    const pb::Instance torch = pool.create();
    pool.spawn(torch, spark), in_turn(pool, torch, vertices);
    assert(pb::abs(vertices[0].pos.x - (1 + 3 * dt)) < 1e-5F);
    std::vector<std::vector<Spark>> emitters(3, {spark});
    update_all(emitters, [](auto& one) { one.clear(); });
    pb::Sorter sorter;
    vertices[5].pos.z = 99, upload(sorter, vertices, sorted);
    assert(emitters[2].empty() && sorted[0].pos.z == 99);""",
    "kernels": """
    const Rain rain;
    const std::vector<Drop> drops(9, {{1, 2}, {3, 4}, 0, 5, 2, 7, {}, false, {}, 0});
    const auto draw = pb::simd([](const auto& p, auto& v) { v = p.pos; });
    std::vector<Drop> few = drops;
    three_forms(few);
    play<Drop, Vec2>(drops, pb::simd([&](auto& p) {
      blow(p, rain);
      collide(p, Level{});
      return bounce(p);
    }), draw);""",
}


def blocks_of(page):
    blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    assert len(blocks) >= 2
    return "".join(blocks)


def printed_by(folder, code, *flags):
    (folder / "page.cpp").write_text(code)
    return output_of(folder, "-O2", "-DPARTICLEBENCH_CHECK", "-pthread", *flags,
                     folder / "page.cpp")


@pytest.mark.parametrize("page", MAINS)
def test_a_pages_code(tmp_path, page):
    assert printed_by(tmp_path, f"{blocks_of(page)}{PLAY}int main() {{{MAINS[page]}}}") == "1"


def test_the_models(tmp_path):
    built_in = "#include <particlebench/bench/game_models.hpp>\n"
    own = blocks_of("models") + (ROOT / "examples/own_model/spark.cpp").read_text()
    names = [*re.findall(r"PARTICLEBENCH_MODEL\((\w+),", own),
             *(f"pb::bench::sprite::{name}Model" for name in ("Sprite", "Authored"))]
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
    # The manual's first model is plain C++.
    flags = ["-DPARTICLEBENCH_NO_TBB", "-ffunction-sections", "-Wl,--gc-sections"]
    assert printed_by(tmp_path, f"{code}int main() {{{plays}{basic}}}", *flags) == "0" + "1" * 7


def test_the_example_game(tmp_path):
    report = output_of(tmp_path, "-O2", "-ffp-contract=off", ROOT / "examples/game/game_loop.cpp")
    assert "the same vertices" in report
