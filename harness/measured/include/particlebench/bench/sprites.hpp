// A lean version of what the particle systems of Godot, cocos2d, Unity and others do in a frame.
// The models `sprite` and `authored` share it.
#pragma once

#include <cstdint>

#include "particlebench/bench/model_calls.hpp"

namespace particlebench::bench::sprite {

struct Vec3 {
  float x, y, z;
};

struct Sprite {
  Vec3 pos, vel;
  float age, inverse_life, angle, spin, start_size, size, radial, drag;
  std::uint32_t tint, colour;
};

struct Corner {
  Vec3 pos;
  float size, cosine, sine;
  std::uint32_t colour, frame;
};

static_assert(sizeof(Sprite) == 64 && sizeof(Corner) == 32);

}  // namespace particlebench::bench::sprite

PARTICLEBENCH_FIELDS(particlebench::bench::sprite::Vec3, x, y, z);
PARTICLEBENCH_FIELDS(particlebench::bench::sprite::Sprite, pos, vel, age, inverse_life, angle, spin,
                     start_size, size, radial, drag, tint, colour);
PARTICLEBENCH_FIELDS(particlebench::bench::sprite::Corner, pos, size, cosine, sine, colour, frame);

namespace particlebench::bench::sprite {

inline constexpr float gravity = 9.8F;
inline constexpr float atlas_frames = 16;

// Over a particle's life. Each way of playing them keeps its own kind of curve.
template <class AnyCurve>
struct Curves {
  AnyCurve growth, red, green, blue, alpha;
};

template <class AnyCurve>
inline constexpr Curves<AnyCurve> fire{
    .growth = {{0, 0.2F}, {0.1F, 1}, {0.6F, 1.4F}, {1, 0.1F}},
    .red = {{0, 1}, {0.2F, 1}, {0.6F, 0.7F}, {1, 0.2F}},
    .green = {{0, 1}, {0.2F, 0.7F}, {0.6F, 0.2F}, {1, 0.2F}},
    .blue = {{0, 0.8F}, {0.2F, 0.1F}, {0.6F, 0}, {1, 0.2F}},
    .alpha = {{0, 0}, {0.05F, 1}, {0.5F, 0.9F}, {0.8F, 0.4F}, {1, 0}}};

inline Sprite spawn_at(Birth& birth, Vec3 origin) {
  return {.pos = {origin.x + birth.uniform(-1, 1), origin.y + birth.uniform(0.5F, 1.5F),
                  origin.z + birth.uniform(-1, 1)},
          .vel = {birth.uniform(-3, 3), birth.uniform(2, 9), birth.uniform(-3, 3)},
          .inverse_life = 1 / max(birth.lifespan, 1e-6F),
          .angle = birth.uniform(0, 6.28F),
          .spin = birth.uniform(-4, 4),
          .start_size = birth.uniform(0.1F, 0.4F),
          .radial = birth.uniform(0.5F, 3),
          .drag = birth.uniform(0.1F, 0.6F),
          .tint = birth.bits() | 0xc0c0c0c0};
}

PARTICLEBENCH_INLINE auto advance(auto& p, Vec3 origin, const Curves<Curve>& curves, float dt) {
  p.age += dt;
  const auto t = p.age * p.inverse_life;
  const auto x = p.pos.x - origin.x;
  const auto y = p.pos.y - origin.y;
  const auto z = p.pos.z - origin.z;
  const auto push = p.radial * dt / particlebench::sqrt(x * x + y * y + z * z + 1e-6F);
  const auto kept = max(1.0F - p.drag * dt, 0.0F);
  p.vel.x = (p.vel.x + x * push) * kept;
  p.vel.y = (p.vel.y + y * push - gravity * dt) * kept;
  p.vel.z = (p.vel.z + z * push) * kept;
  p.pos.x += p.vel.x * dt;
  p.pos.y += p.vel.y * dt;
  p.pos.z += p.vel.z * dt;
  p.angle += p.spin * dt;
  p.size = p.start_size * curves.growth(t);
  const auto tinted = [&](auto share, int shift) PARTICLEBENCH_INLINE_LAMBDA {
    return to_uint(share * to_float(to_int(p.tint >> shift & 255U))) << shift;
  };
  p.colour = tinted(curves.red(t), 0) | tinted(curves.green(t), 8) | tinted(curves.blue(t), 16) |
             tinted(curves.alpha(t), 24);
  return t < 1.0F;
}

PARTICLEBENCH_INLINE void draw_corner(const auto& p, auto& vertex) {
  vertex.pos = p.pos;
  vertex.size = p.size;
  vertex.cosine = particlebench::cos(p.angle);
  vertex.sine = particlebench::sin(p.angle);
  vertex.colour = p.colour;
  vertex.frame = to_uint(p.age * p.inverse_life * atlas_frames);
}

}  // namespace particlebench::bench::sprite
