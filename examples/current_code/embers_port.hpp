// The same game's update and draw, as kernels.
#pragma once

#include <particlebench/fields.hpp>
#include <particlebench/math.hpp>

#include "embers.hpp"

PARTICLEBENCH_FIELDS(Ember, x, y, vx, vy, age, life, angle, spin, size);
PARTICLEBENCH_FIELDS(EmberVertex, x, y, cosine, sine, colour);

struct EmbersPort {
  using Particle = Ember;
  using Vertex = EmberVertex;
  using Emitter = Torch;
  static constexpr bool simd = true;

  PARTICLEBENCH_INLINE static auto update(auto& p, const Torch& torch, float dt) {
    p.age += dt;
    p.vx += (torch.wind + (torch.x - p.x) * 0.5F) * dt;
    p.vy = particlebench::select(p.y < torch.y + 2, p.vy + 3 * dt, p.vy);
    p.x += p.vx * dt;
    p.y += p.vy * dt;
    p.angle += p.spin * dt;
    return p.age < p.life;
  }

  PARTICLEBENCH_INLINE static void draw(const auto& p, const Torch& /*torch*/, auto& vertex) {
    vertex.x = p.x;
    vertex.y = p.y;
    vertex.cosine = particlebench::cos(p.angle) * p.size;
    vertex.sine = particlebench::sin(p.angle) * p.size;
    vertex.colour = 0x2080ffU | particlebench::to_uint((1 - p.age / p.life) * 255) << 24;
  }

  // `random` has uniform(low, high), and the lifespan on offer.
  static Torch emitter(auto& random) {
    return {random.uniform(-50, 50), random.uniform(0, 5), random.uniform(-1, 1)};
  }

  static Ember spawn(auto& random, const Torch& torch) {
    return {.x = torch.x,
            .y = torch.y,
            .vx = random.uniform(-1, 1),
            .vy = random.uniform(0, 2),
            .life = random.lifespan,
            .angle = random.uniform(0, 6.28F),
            .spin = random.uniform(-4, 4),
            .size = random.uniform(0.1F, 0.4F)};
  }
};
