"""What the optimiser's proof and the comparison let through. .ci/compilers runs this under each
compiler, and generate_kernels.py checks the results of such kernels."""

import pytest
from compiling import needs_avx2, only_linux, output_of, program_from, run, source

pytestmark = only_linux

SPARK = """
#include <atomic>
#include <cstring>
#include <particlebench/containers/soa_emitters.hpp>
#include <particlebench/in_place.hpp>
struct Vec { float x, y, z; };
struct Spark { Vec pos, vel; float age; int level; unsigned seed, colour; int* hits; };
PARTICLEBENCH_FIELDS(Vec, x, y, z);
PARTICLEBENCH_FIELDS(Spark, pos, vel, age, level, seed, colour);
struct Torch { int count; pb::Bounds box; std::vector<float> gusts; };
int calls;
std::atomic<int> shared;
volatile int port;
float dt = 1.0F / 60;
auto length(const auto& v) { return pb::sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }
"""
PURE = [
    "p.age = length(p.pos) + length(p.vel);",
    "p.age = pb::lookup(t.gusts, p.level);",
    "t.box.add(p.pos.x, p.pos.y, p.pos.z);",
    "for (std::size_t i = 0; i < t.gusts.size(); ++i) p.age += t.gusts[i];",
    "p.age = pb::sin(p.age) + pb::pow(p.age, 2) + pb::atan2(p.age, 1);",
]
WITHOUT_PACKS = [
    "p.level = std::rand();", "++calls;", "calls = 1;", "++local;", "++shared;", "++t.count;",
    "p.level = int{port};", "(void)(p.age > 0 || ++calls);", "if (dt > 9) throw 1;",
    "static int next; p.level = ++next;", "static float last; p.age = last; last = dt;",
    "p.age = t.gusts.at(0);", "if constexpr (requires { p.hits; }) ++*p.hits;",
    "if constexpr (std::is_same_v<decltype(p), Spark&>) ++calls;", "if (p.age > 1) p.level = 0;",
]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_only_a_kernel_without_side_effects_is_proved_pure(tmp_path, level):
    statements = PURE + WITHOUT_PACKS if level == "-O2" else PURE[:1]
    kernels = [f"[&](auto& p, Torch& t) {{ {line} return p.age < 1; }}" for line in statements]
    asked = "".join(f'std::printf("%d", pb::runs_in_packs<Spark, Torch>({kernel}));\n'
                    for kernel in [*kernels, f"pb::pure({kernels[0]})"])
    text = source(tmp_path, "ask.cpp", SPARK + f"int main() {{ int local = 0; {asked} }}")
    *answers, promised = output_of(tmp_path, level, text)
    assert promised == "1"
    assert [line for line, said in zip(statements, answers) if said == "1"] == (
        PURE if level == "-O2" else [])


LATE = SPARK + """
int main(int, char** arguments) {
  const int first_wrong = std::atoi(arguments[1]);
  std::vector<Spark> sparks(1000);
  for (int frame = 0; frame < 3000; ++frame) {
    sparks.resize(pb::update_in_place(sparks, [&](auto& p) {
      if (frame >= first_wrong) p.pos.y = std::is_floating_point_v<decltype(p.age)> ? 7 : -1.5F;
      return true;
    }));
  }
  std::printf("%g", sparks[0].pos.y);
}"""


def test_a_difference_is_named_once_at_first_or_later(tmp_path):
    program = program_from(tmp_path, "-O2", source(tmp_path, "late.cpp", LATE))
    for first_wrong in ("0", "2000"):
        result = run(program, first_wrong)
        [line] = result.stderr.splitlines()
        assert result.stdout == "7" and "particle.pos.y is -1.5 in a pack, but 7 alone" in line


def test_a_checked_build_stops_in_the_very_frame(tmp_path):
    text = source(tmp_path, "late.cpp", LATE)
    result = run(program_from(tmp_path, "-O2", "-DPARTICLEBENCH_CHECK", text), "2999")
    assert result.returncode != 0 and "particle.pos.y is -1.5" in result.stderr


@needs_avx2
def test_fused_and_regrouped_arithmetic_is_no_difference(tmp_path):
    """The checked build compares all of them, at cancellations and thresholds too."""
    text = source(tmp_path, "sound.cpp", SPARK + """
    int main() {
      std::vector<Spark> sparks;
      for (unsigned i = 0; i < 5000; ++i)
        sparks.push_back({{pb::random(i), 1, 0}, {pb::random(~i), 3, 1}, 0, 0, i});
      for (int frame = 0; frame < 100; ++frame) {
        sparks.resize(pb::update_in_place(sparks, [](auto& p) {
          p.seed = pb::hash(p.seed);
          const auto a = pb::random(p.seed), b = pb::random(p.seed + 1);
          p.vel.x = a * 2.3F - 1.15F + (a * pb::cos(b) - b * pb::sin(a));
          p.vel += (Vec{1, 1, 1} - p.pos) * (0.5F * dt) / length(p.vel);
          p.pos += p.vel * dt;
          p.level = pb::to_int(a * 4000.3F + b * 17.7F) + pb::to_int(p.pos.x * 900 / 7);
          p.colour = pb::to_uint(pb::clamp(1 - p.pos.y * b / 3, 0.0F, 1.0F) * 255) << 24;
          p.age = pb::select(p.pos.x * 3 + a > p.pos.y * b, p.age + dt, pb::sqrt(p.vel.x));
          return b * 0.3F + a * 0.7F < 0.96F;
        }));
      }
      const bool kept_packs = pb::detail::latest_obstacle == pb::detail::Obstacle::none;
      std::printf("%d", kept_packs && !sparks.empty());
    }""")
    flags = ["-DPARTICLEBENCH_CHECK", "-O2", "-march=x86-64-v3", "-ffast-math"]
    assert output_of(tmp_path, *flags, text) == "1"
