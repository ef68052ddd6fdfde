"""The headers among a game's macros, modules and flags."""

import re

from compiling import ROOT, built, needs_avx2, only_linux, output_of, program_from, run, source

pytestmark = only_linux
LIBRARY = ROOT / "strategies/include/particlebench"


def test_every_header_builds_after_a_games_macros_and_leaves_them_defined(tmp_path):
    standard = {name for path in LIBRARY.rglob("*.hpp")
                for name in re.findall(r"#include <(\w+)>", path.read_text())}
    text = "".join(f"#include <{name}>\n" for name in sorted(standard)) + f"""
    #define min(a, b) ((a) < (b) ? (a) : (b))
    #define max(a, b) ((a) > (b) ? (a) : (b))
    #define slots
    #define signals public
    #define emit
    #define near
    #define far
    #define small char
    void* operator new(std::size_t, const char*, int);
    #define new new (__FILE__, __LINE__)
    #include "{ROOT}/tests/portable/standard_headers.cpp"
    #define PARTICLEBENCH_NO_TBB
    #include <particlebench/containers/soa_parallel.hpp>
    struct Mine {{ float y; }};
    PARTICLEBENCH_FIELDS(Mine, y);
    #if !defined(min) || !defined(max) || !defined(slots) || !defined(new)
    #error a macro was lost
    #endif
    """
    (tmp_path / "macros.cpp").write_text(text)
    built("-fsyntax-only", tmp_path / "macros.cpp")


def test_every_public_header_hides_those_macros():
    public = [path for path in LIBRARY.rglob("*.hpp") if "detail" not in path.parts]
    unguarded = [path.name for path in public if "namespace" in (text := path.read_text())
                 and not ("hide_macros.hpp" in text and text.endswith('restore_macros.hpp"\n'))]
    assert len(public) > 50 and unguarded == []


def test_each_folder_includes_only_those_below_it():
    below = {"base": [], "pools": ["base"], "fields": ["base"], "lanes": ["base", "fields"],
             "math": ["base", "fields", "lanes"], "soa": ["base", "fields", "lanes"]}
    for path in (LIBRARY / "detail").rglob("*.hpp"):
        used = set(re.findall(r'#include "particlebench/(?:detail/)?(\w+)', path.read_text()))
        assert used <= {path.parent.name, *below[path.parent.name]}, path


@needs_avx2
def test_no_particle_depends_on_jobs_or_on_being_drawn_with_fused_multiply_adds(tmp_path):
    text = """
    #include <particlebench/containers/soa_emitters.hpp>
    struct Leaf { float height, fall; };
    PARTICLEBENCH_FIELDS(Leaf, height, fall);
    float step = 0.013F;
    std::vector<float> heights(std::size_t jobs, bool hidden) {
      pb::SoaEmitters<Leaf> trees;
      trees.set_jobs({jobs, [](std::size_t, pb::Job job) { job(0); }});
      for (int i = 0; i < 99; ++i) {
        const auto tree = trees.create();
        trees.set_hidden(tree, hidden);
        for (int leaf = 0; leaf < 30; ++leaf) trees.spawn(tree, {i * 0.7F, leaf * 0.3F});
      }
      std::vector<Leaf> drawn(trees.size());
      for (int frame = 0; frame < 50; ++frame)
        trees.update_and_draw(
            pb::simd([](auto& p) { return (p.height -= p.fall * step) < 1e9F; }),
            pb::simd([](const auto& p, auto& v) { v.fall = p.fall * step; }), drawn);
      std::vector<float> all;
      trees.for_each([&](const Leaf& p) { all.push_back(p.height); });
      return all;
    }
    int main() {
      const auto plain = heights(1, false);
      std::printf("%d%d", plain == heights(3, false), plain == heights(1, true));
    }"""
    assert output_of(tmp_path, "-O3", "-mavx2", "-mfma", source(tmp_path, "a.cpp", text)) == "11"


def test_modules_with_hidden_symbols_never_share_a_threads_blocks(tmp_path):
    """Each module numbers its threads, so both of these threads are the first in theirs."""
    shared = """
    #include <particlebench/allocators/size_class_concurrent.hpp>
    using Heap = pb::ConcurrentSizeClassAllocator;
    [[gnu::visibility("default")]] void* in_plugin(Heap& heap);
    """
    plugin = source(tmp_path, "plugin.cpp", shared + """
    void* in_plugin(Heap& heap) { return heap.allocate(32, 8); }""")
    game = source(tmp_path, "game.cpp", shared + """
    #include <thread>
    int main() {
      Heap heap;
      void* const cached = heap.allocate(32, 8);
      heap.deallocate(cached, 32, 8);
      std::thread([&] {
        void* const block = in_plugin(heap);
        std::printf(block == cached ? "shared" : "apart");
        heap.deallocate(block, 32, 8);
      }).join();
    }""")
    built("-fPIC", "-shared", "-fvisibility=hidden", plugin, "-o", tmp_path / "plugin.so")
    assert output_of(tmp_path, game, tmp_path / "plugin.so", "-pthread") == "apart"


def test_sin_and_exp_keep_their_errors_under_fast_math(tmp_path):
    text = source(tmp_path, "fast.cpp", """
    #include <particlebench/in_place.hpp>
    #include <vector>
    int main() {
      std::vector<pb::Particle> all;
      for (int i = 0; i < 60000; ++i) all.push_back({.x = i * 0.1F, .vx = i * 0.001F});
      all.resize(pb::update_in_place(all, pb::simd([](auto& p) {
        p.y = pb::sin(p.x), p.vy = pb::exp(p.vx);
        return true;
      })));
      double sine = 0, power = 0;
      for (const pb::Particle& p : all) {
        for (const float got : {p.y, pb::sin(p.x)})
          sine = std::fmax(sine, std::fabs(got - std::sin(double{p.x})));
        power = std::fmax(power, std::fabs(p.vy / std::exp(double{p.vx}) - 1));
      }
      std::printf("%g %g", sine, power);
    }""")
    sine, power = map(float, output_of(tmp_path, "-O2", "-ffast-math", text).split())
    assert 0 < sine < 2e-7 and 0 < power < 1e-6


def test_one_line_finds_the_operators_that_a_namespace_hides(tmp_path):
    built("-fsyntax-only", source(tmp_path, "hidden.cpp", """
    #include <particlebench/containers/swap_vector.hpp>
    namespace game { struct Vec { float x, y; }; struct Tint {}; Tint operator*(Tint, float); }
    struct Mine { game::Vec at; };
    PARTICLEBENCH_FIELDS(game::Vec, x, y);
    PARTICLEBENCH_FIELDS(Mine, at);
    namespace game {
    using ::operator*;
    void step(pb::SwapVector<Mine>& a, pb::SoaSimd<Mine>& b) {
      const auto kernel = pb::simd([](auto& p) { p.at = p.at * 2.0F; return true; });
      a.update(kernel), b.update(kernel);
    }
    }"""))


def test_a_debug_build_asserts_a_precondition(tmp_path):
    text = source(tmp_path, "odd.cpp", """
    #include <particlebench/allocators/frame_arena.hpp>
    int main() { pb::FrameArena().allocate(8, 3); }""")
    assert "has_single_bit(alignment)" in run(program_from(tmp_path, text)).stderr
