"""What pb::simd refuses, and what its check stops. .ci/compilers runs this under each compiler,
and generate_kernels.py tests the results of kernels that pass."""

import pytest
from compiling import compiler, needs_avx2, only_linux, output_of, program_from, run, source

pytestmark = only_linux

SPARK = """
#include <cstring>
#include <particlebench/in_place.hpp>
struct Vec { float x, y, z; };
struct Spark { Vec pos, vel; float age, keys[2]; int level; unsigned seed, colour; bool wet, lit;
               double mass; };
struct Mote { float age; bool wet, lit; };
PARTICLEBENCH_FIELDS(Vec, x, y, z);
PARTICLEBENCH_FIELDS(Spark, pos, vel, age, keys, level, seed, colour, wet);
PARTICLEBENCH_FIELDS(Mote, age, wet);
float dt = 1.0F / 60;
bool flag;
Vec* ground;
Vec out[99];
auto length(const auto& v) { return pb::sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }
"""


def kernel(line):
    return f"c.update(pb::simd([](auto& p) {{ {line} return true; }}));"


def pool(call):
    return f"pb::SoaEmitters<Spark> pool; pool.{call};"


BRANCH, LOGIC, ADDRESS = "Write pb::select(condition", "Write (a) & (b)", "Write an assignment"
CONVERSION, RESULT = "Write pb::select(flag", "a draw must return nothing"
CULL = "[](const auto& p, auto& v) { v = p.pos; return p.age > 0; }"
REFUSED = {
    "if": (kernel("if (p.age > 1) p.level = 0; if (p.level) p.age = 0;"), BRANCH),
    "while": (kernel("while (p.wet) ++p.level;"), BRANCH),
    "choice": (kernel("p.age = p.wet ? p.age : p.pos.x;"), BRANCH),
    "std::min": (kernel("p.age = std::min(p.age, p.pos.x);"), BRANCH),
    "guard": (kernel("p.wet = p.age < 0 && ground != nullptr && p.age < ground->y;"), LOGIC),
    "plain left side": (kernel("p.wet = !ground || p.age < ground->y;"), LOGIC),
    "address": (kernel("std::memcpy(out, &p.age, 4);"), ADDRESS),
    "struct's address": (kernel("std::memcpy(out, &p.pos, 12);"), ADDRESS),
    "own address": (kernel("flag = static_cast<const void*>(&p) == ground;"), ADDRESS),
    "decay": (kernel("std::memcpy(out, p.keys, 8);"), ADDRESS),
    "decay to auto": (kernel("auto keys = p.keys; keys[0] = 1;"), ADDRESS),
    "index": (kernel("p.age = p.keys[p.level];"), "Write pb::lookup"),
    "narrowed constant": (kernel("p.age = flag ? p.level : 0.5F;"), CONVERSION),
    "double constant": (kernel("p.age = flag ? 0.1 : p.age;"), CONVERSION),
    "number for a bool": (kernel("p.level = flag ? p.wet : 2;"), CONVERSION),
    "cast": (kernel("p.level = static_cast<int>(p.age);"), "Write pb::to_int"),
    "bool": (kernel("bool low = p.age < 0; p.wet = low;"), "need_auto_in_place_of_bool"),
    "unlisted field": (kernel("p.age = p.mass;"), "OnlyListedFieldsOf"),
    "whole particle": (kernel("p = Spark{};"), "Name each field"),
    "named type": ("c.update(pb::simd([](Spark&) { return true; }));", "must take any type"),
    "mutable": ("c.update(pb::simd([n = 0](auto&) mutable { return ++n; }));", "not be mutable"),
    "no list": ("pb::SoaSimd<std::div_t>().update(pb::simd([](auto&) { return true; }));",
                "needs PARTICLEBENCH_FIELDS(YourParticle"),
    "no vertex list": ("std::div_t to[1]; c.draw(pb::simd([](auto&, auto&) {}), to);",
                       "needs PARTICLEBENCH_FIELDS(YourVertex"),
    "if in a pool": (pool("update(pb::simd([](auto& p, auto&) { return p.wet ? 1 : 0; }))"),
                     BRANCH),
    "named type in a pool": (pool("update(pb::simd([](Spark&) { return true; }))"), "any type"),
    "if in a draw": ("Spark all[1]; pb::draw_in_place(all, pb::simd("
                     "[](const auto& p, auto& v) -> void { if (p.wet) v.x = 1; }), out);", BRANCH),
    "culling in packs": (f"c.draw(pb::simd({CULL}), out);", RESULT),
    "culling": (f"Spark all[1]; pb::draw_in_place(all, {CULL}, out);", RESULT),
    "culling in a pool": (pool(f"draw({CULL}, out)"), RESULT),
    "culling in a vector": (f"pb::SwapVector<Spark>().draw({CULL}, out);", RESULT),
}


@pytest.mark.parametrize("mistake", REFUSED)
def test_what_a_pack_cannot_mean_is_one_early_error_that_says_what_to_write(tmp_path, mistake):
    call, advice = REFUSED[mistake]
    header = "soa_emitters" if "pool" in mistake else "swap_vector"
    text = (f"#include <particlebench/containers/{header}.hpp>\n{SPARK}"
            f"void f(pb::SoaSimd<Spark>& c) {{ {call} }}")
    report = compiler("-fsyntax-only", "-O2", "-w", source(tmp_path, "mistake.cpp", text)).stderr
    errors = [(number, line) for number, line in enumerate(report.splitlines())
              if " error: " in line]
    # Clang goes on to explain why a kernel with an error of its own has no result.
    assert advice in errors[0][1] and (len(errors) == 1 or mistake == "unlisted field"), report
    # Newer compilers quote the source under each line of the trace.
    trace = [line for line in report.splitlines()[:errors[0][0]] if " | " not in line]
    assert len(trace) <= 16, report


# Each is wrong for one particle of a thousand, in the last frame.
BROKEN = {
    "particle.pos.y is -1.5 in a pack, but 7 alone": "p.pos.y = pb::select(rare, odd(p.age), 0);",
    "particle.level is 0 in a pack, but 1": "p.level = rare & requires { p.mass; };",
    "particle.keys[1] is 3 in a pack, but 0": "pb::for_each_if(rare, [&] { p.keys[1] = 3; });",
    "particle.seed is": "p.seed = pb::hash(pb::to_int(pb::select(rare, odd(p.age), 1) * 9e6F));",
    "Bounds.low[2] is -1.5 in a pack, but 0": "box.add(0, 0, pb::select(rare, odd(p.age), 0));",
    "whether the particle lives": "lives = !rare | (odd(p.age) > 0);",
    "a field that is not listed": "if constexpr (requires { p.mass; }) p.mass += rare;",
}
BREAKS = SPARK + """
template <class T> float odd(const T&) { return -1.5F; }
float odd(float) { return 7; }
int main(int, char** arguments) {
  const int fault = std::atoi(arguments[1]);
  std::vector<Spark> sparks(1000);
  sparks[777].colour = 1;
  pb::Bounds box;
  for (int frame = 0; frame < 30; ++frame) {
    sparks.resize(pb::update_in_place(sparks, pb::simd([&](auto& p) {
      const auto rare = p.colour * frame == 29;
      auto lives = p.age < 1;
      """ + "".join(f"if (fault == {n}) {{ {x} }}" for n, x in enumerate(BROKEN.values())) + """
      return lives;
    })));
  }
  if (fault == -1)
    pb::draw_in_place(sparks, pb::simd([](const auto& p, auto& v) { v.z = odd(p.age); }), out);
  Mote motes[3]{};
  (void)pb::update_in_place(motes, pb::simd([&](auto& p) {
    if constexpr (requires { p.lit; }) p.lit = fault == -2;
    return true;
  }));
}"""


@pytest.mark.parametrize("flags", ["-O0", "-O2 -DPARTICLEBENCH_CHECK"])
def test_the_check_stops_at_one_particle_and_names_the_field(tmp_path, flags):
    program = program_from(tmp_path, *flags.split(), source(tmp_path, "breaks.cpp", BREAKS))
    for fault, words in [*enumerate(BROKEN), (-1, "vertex.z is -1.5"), (-2, "not listed")]:
        result = run(program, str(fault))
        assert result.returncode != 0 and words in result.stderr, result.stderr
    assert run(program, "99").returncode == 0


@pytest.mark.parametrize("flags", ["-O2", "-O0 -DPARTICLEBENCH_CHECK=0"])
def test_a_game_holds_no_check(tmp_path, flags):
    program = program_from(tmp_path, *flags.split(), source(tmp_path, "breaks.cpp", BREAKS))
    result = run(program, "0")
    assert (result.returncode, result.stderr) == (0, "")
    assert b"broke its promise" not in program.read_bytes()


@needs_avx2
@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -ffast-math"])
def test_fused_and_regrouped_arithmetic_is_no_difference(tmp_path, flags):
    """Not at cancellations and thresholds either."""
    text = source(tmp_path, "sound.cpp", SPARK + """
    int main() {
      std::vector<Spark> sparks;
      for (unsigned i = 0; i < 5000; ++i)
        sparks.push_back({.pos = {pb::random(i), 1, 0}, .vel = {pb::random(~i), 3, 1}, .seed = i});
      pb::Bounds box;
      for (int frame = 0; frame < 100; ++frame) {
        sparks.resize(pb::update_in_place(sparks, pb::simd([&](auto& p) {
          p.seed = pb::hash(p.seed);
          const auto a = pb::random(p.seed), b = pb::random(p.seed + 1);
          p.vel.x = a * 2.3F - 1.15F + (a * pb::cos(b) - b * pb::sin(a));
          p.vel += (Vec{1, 1, 1} - p.pos) * (0.5F * dt) / length(p.vel);
          p.pos += p.vel * dt;
          p.level = pb::to_int(a * 4000.3F + b * 17.7F) + pb::to_int(p.pos.x * 900 / 7);
          p.colour = pb::to_uint(pb::clamp(1 - p.pos.y * b / 3, 0.0F, 1.0F) * 255) << 24;
          p.age = pb::select(p.pos.x * 3 + a > p.pos.y * b, p.age + dt, pb::sqrt(p.vel.x));
          pb::for_each_if(a * 0.3F + b > 1, [](Vec& v) { v.z = v.x * v.y - v.z / 3; }, p.vel);
          box.add(p.pos.x, p.vel.x, a * 2.3F - b * 1.1F);
          return b * 0.3F + a * 0.7F < 0.96F;
        })));
      }
      std::printf("%d", !sparks.empty());
    }""")
    assert output_of(tmp_path, "-DPARTICLEBENCH_CHECK", "-march=x86-64-v3", *flags.split(),
                     text) == "1"


@pytest.mark.parametrize("flag", ["-D_FORTIFY_SOURCE=2", "-fno-builtin"])
def test_a_pack_is_never_copied_by_a_call(tmp_path, flag):
    text = source(tmp_path, "copies.cpp", SPARK + """
    void f(pb::SoaSimd<Spark>& c, std::span<Spark> all, const pb::Baked<Vec>& ramp) {
      const auto kernel = pb::simd([&](auto& p) { p.pos += p.vel * dt + ramp(p.age); return 1; });
      c.update(kernel);
      (void)pb::update_and_draw_in_place(all, kernel,
                                         pb::simd([](auto& p, auto& v) { v = p.pos; }), out);
    }""")

    def calls(*flags):
        code = compiler("-S", "-o", "-", "-O2", "-U_FORTIFY_SOURCE", *flags, text).stdout
        assert "sweep_pages" in code
        return code.count("memcpy")

    assert calls(flag) <= calls()
