"""Usage: generate_kernels.py FIRST_SEED COUNT OUTPUT.cpp
Writes a program that tries random kernels and draws, plain or in pb::simd, beside a plain loop."""

import random
import sys
from pathlib import Path

FOR_PACKS = [
    "p.pos += p.vel * 0.25F;", "p.vel.y = pb::select(p.pos.y < 0, pb::abs(p.vel.y), p.vel.y - 1);",
    "p.seed = pb::hash(p.seed);", "p.level = p.pos.x * 0.5;", "p.frame += 100;",
    "p.size = pb::sqrt(pb::abs(p.pos.y)) + pb::lookup(world.gusts, p.level);",
    "p.wet = p.wet | ((p.level > 3) & world.rains);", "if (world.rains) p.size += 1;",
    "p.size = world.rains ? p.size : 2;", "p.size = world.rains ? p.level : p.size / 2;",
    "p.size *= decltype(p.size)(0.5);",
    "p.heading = p.heading / pb::select(p.level != 0, p.level, 1);",
    "p.shape = pb::select(p.shape == Shape::disc, Shape::streak, pb::lookup(shapes, p.level));",
    "p.level += pb::to_int(p.shape) + (p.shape < Shape::streak);",
    "p.tail = {p.size, {{p.pos.y, 0}, p.vel}};", "p.tail = {1, {{}, {p.size, p.tail.width}}};",
    "p.tail = world.tail;", "for (auto& end : p.tail.ends) end += p.pos;",
]
# The empty lanes miss these, and must neither trap afterwards nor reach the box or the container.
ORDINARY = [
    "pb::for_each_if(p.pos.y < -5, [](Vec2& pos, auto& vel) { pos.y = 4; vel.x += note_call(); },"
    " p.pos, p.vel);",
    "pb::for_each_if(p.level == 0, [](int& level, int by) { level = by + note_call(); }, p.level,"
    " 3); p.heading = p.heading / p.level;",
    "pb::for_each_if(true, [](Vec2& pos, float by, Shape& shape) { pos = pos * by;"
    " shape = Shape::ring; }, p.pos, pb::min(p.size, 0.25F), p.shape);",
    "pb::for_each_if(p.id % 9, [](auto& ends, bool& wet) { std::swap(ends[0], ends[1]);"
    " wet = !wet; world.box.add(0, 0, note_call()); }, p.tail.ends, p.wet);",
]
# Each leaves the same total in any order of the particles.
ONLY_PLAIN = [
    "if (world.frame == 5) ++world.calls;", "p.wet = p.pos.y > -30 || splash();",
    "if constexpr (requires { p.hits; }) ++*p.hits;", "while (p.pos.x > 9) p.pos.x -= 9;",
    "p.wet = p.vel.y < 0 && world.ground != nullptr && p.pos.y < *world.ground;",
    "p.wet = p.size > 0 && world.frame > 0 && p.level < 30 / world.frame;",
    "p.size = world.rains ? p.level : 0.5F;", "if (p.level) p.heading = p.heading / p.level;",
    "std::memcpy(&p.vel, &p.pos, sizeof(Vec2));", "p.seed = std::bit_cast<unsigned>(p.size);",
    "if constexpr (std::is_floating_point_v<decltype(p.size)>) p.size += 1;",
    "p.heading = halfway(p.heading);", "p.mass += this_threads_step;",
]
DRAW = "v = {p.id, {p.pos.x, p.pos.y}, p.size};"
SIMD_DRAW = "pb::for_each_if(p.wet, [](float& size) { size += note_call(); }, v.size);"
PLAIN_DRAW = "++world.calls; if (p.wet) std::memcpy(&v.pos, &p.vel, sizeof(Vec2));"
WAYS = ["InPlace", "pb::SoaSimd<Drop>", "Pool", "InOrder", "Parallel", "pb::SoaOrdered<Drop>",
        "pb::BitmapPoolSimd<Drop>"]


def in_turn(lines, nth, count):
    """So that a short run of seeds has each of them."""
    return [lines[(nth * count + i) % len(lines)] for i in range(count)]


def case(seed):
    """Any 28 seeds in a row have each way with each of the four pairs of forms."""
    pick = random.Random(seed)
    simd_kernel, simd_draw = seed % 2 == 0, seed // 2 % 2 == 0
    lines = in_turn(FOR_PACKS, seed // 2, 3) + (
        in_turn(ORDINARY, seed // 2 + seed // 8, 1) if simd_kernel
        else [*in_turn(ONLY_PLAIN, seed // 2, 2), "++world.calls;"])
    pick.shuffle(lines)
    kernel = (f"[](auto& p) {{ {' '.join(lines)} world.box.add(p.pos.x, p.pos.y, 0);"
              " return pb::hash(p.id * 9 + world.frame) % 8 != 0; }")
    draw = f"[](const auto& p, auto& v) {{ {DRAW} {SIMD_DRAW if simd_draw else PLAIN_DRAW} }}"
    return f"""
  failures += try_kernel<{WAYS[seed % len(WAYS)]}>({seed},
      {"pb::simd" * simd_kernel}({kernel}),
      {"pb::simd" * simd_draw}({draw}));"""


def main(first, count, output):
    cases = "".join(map(case, range(int(first), int(first) + int(count))))
    Path(output).write_text('#include "generated/kernel_trial.hpp"\n'
                            f"int main() {{\n  int failures = 0;{cases}\n  return failures;\n}}\n",
                            encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
