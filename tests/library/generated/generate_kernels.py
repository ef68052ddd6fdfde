"""Usage: generate_kernels.py FIRST_SEED COUNT OUTPUT.cpp
Writes a program to try random kernels and draws, sound in packs or not, beside a plain loop."""

import random
import sys
from pathlib import Path

PURE = [
    "p.pos += p.vel * 0.25F;", "p.vel.y = pb::select(p.pos.y < 0, pb::abs(p.vel.y), p.vel.y - 1);",
    "p.seed = pb::hash(p.seed);", "p.level = p.pos.x * 0.5;", "p.frame += 100;",
    "p.size = pb::sqrt(pb::abs(p.pos.y)) + pb::lookup(world.gusts, p.level);",
    "p.wet = p.wet || (p.pos.y < 0 && (p.level += 2) > 9);", "p.wet = p.level > 3 && world.rains;",
    "world.box.add(p.pos.x, p.pos.y, 0);", "if (world.rains) p.size += 1;",
    "p.size = world.rains ? p.size : 2;",
    "p.wet = p.level != 0 && (p.heading = p.heading / p.level).degrees > 9;",
]
# Each leaves the same total in any order of the particles.
SIDE_EFFECTS = [
    "++world.calls;", "if (world.frame == 5) ++world.calls;",
    "p.wet = p.pos.y > -30 || splash();", "p.size += static_cast<float>(++world.calls > 0);",
    "static int level = 0; p.level += level; level = 0; ++world.calls;",
    "if constexpr (requires { p.hits; }) ++*p.hits;",
]
INEXPRESSIBLE = [
    "p.wet = !world.ground || p.pos.y > *world.ground;", "p.wet = world.rains && p.level > 3;",
    "if (world.frame == 3) p.wet = world.ground && p.pos.y > *world.ground;",
    "p.size = world.rains ? p.level : 0.5F;", "p.level = world.frame < 4 ? p.frame : -1;",
    "if (p.level != 0) p.heading = p.heading / p.level;", "while (p.pos.x > 9) p.pos.x -= 9;",
    "if (p.pos.y < -20) world.box.add(p.pos.x, -99, p.level);",
    "p.size = p.pos.y < p.size ? p.pos.y : p.size;",
]
DIFFERENT = [
    "std::memcpy(static_cast<void*>(&p.vel), &p.pos, sizeof(Vec2));",
    "if constexpr (std::is_floating_point_v<decltype(p.size)>) p.size += 1;",
    "p.heading = pb::select(p.id % 97 == 5, halfway(p.heading), p.heading);",
    "bool low = false; (void)(p.pos.y < 0 && (low = true)); p.level += low;",
    "if constexpr (requires { p.mass; }) p.mass += 1;",
]
DRAW = "v.id = p.id; v.pos = p.pos; v.size = p.size;"
UNSOUND_DRAWS = [
    "++world.calls;", "std::memcpy(static_cast<void*>(&v.pos), &p.vel, sizeof(Vec2));",
    "if (world.frame > 2 && p.wet) v.size = 0;",
]
WAYS = ["InPlace", "Soa<pb::SoaSimd>", "Pool", "InOrder", "Parallel", "Soa<pb::SoaOrdered>",
        "Soa<pb::BitmapPoolSimd>"]
# In turn, so that a run of this many seeds has each.
FAULTS = [*(("kernel", line) for line in SIDE_EFFECTS + INEXPRESSIBLE + DIFFERENT),
          *(("draw", line) for line in UNSOUND_DRAWS), *[("none", "")] * 3]


def case(seed):
    pick = random.Random(seed)
    where, fault = FAULTS[seed % len(FAULTS)]
    lines = pick.sample(PURE, 8 if where == "none" else 2)
    if where == "kernel":
        # Last, so that nothing overwrites what it did.
        lines.append(f"{{ {fault} }}")
    return f"""
  failures += try_kernel<{WAYS[seed % len(WAYS)]}>({seed}, {str(where == "none").lower()},
      [](auto& p) {{ {" ".join(lines)} return pb::hash(p.id * 9 + world.frame) % 8 != 0; }},
      [](const auto& p, auto& v) {{ {DRAW} {fault if where == "draw" else ""} }});"""


def main(first, count, output):
    cases = "".join(map(case, range(int(first), int(first) + int(count))))
    Path(output).write_text('#include "generated/kernel_trial.hpp"\n'
                            f"int main() {{\n  int failures = 0;{cases}\n  return failures;\n}}\n",
                            encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
