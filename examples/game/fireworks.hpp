// A fountain of embers that bounce, fade along a colour ramp and burst into sparks. Nothing here
// knows which container it is given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <particlebench/fields.hpp>
#include <particlebench/math.hpp>
#include <span>
#include <vector>

struct Vec3 {
  float x, y, z;
};
inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator*(Vec3 v, float s) { return {v.x * s, v.y * s, v.z * s}; }

struct Ember {
  Vec3 pos, vel;
  float age, life;
  float size;
  std::uint32_t colour;
  std::uint8_t sparks;  // how many it bursts into; not listed, so only on_death sees it
  const char* source;
};

struct Vertex {
  Vec3 pos;
  float size;
  std::uint32_t colour;
};

PARTICLEBENCH_FIELDS(Vec3, x, y, z);
PARTICLEBENCH_FIELDS(Ember, pos, vel, age, life, size, colour);
PARTICLEBENCH_FIELDS(Vertex, pos, size, colour);

namespace pb = particlebench;

// `p` is one ember or a SIMD pack of them, so choices are made with select and never with `if`.
struct MoveEmber {
  static constexpr float gravity = 9.8F;
  static constexpr float top_speed = 9.0F;
  static constexpr pb::Curve green{{0.0F, 255.0F}, {0.3F, 160.0F}, {1.0F, 20.0F}};
  static constexpr pb::Curve alpha{{0.0F, 255.0F}, {0.7F, 220.0F}, {1.0F, 0.0F}};

  auto operator()(auto& p) const {
    p.vel.y -= gravity * dt;
    const auto speed = pb::sqrt(p.vel.x * p.vel.x + p.vel.y * p.vel.y + p.vel.z * p.vel.z);
    p.vel = p.vel * pb::min(top_speed / speed, 1.0F);
    p.pos = p.pos + p.vel * dt;

    const auto below_floor = p.pos.y < 0.0F;
    p.vel.y = pb::select(below_floor, -0.6F * p.vel.y, p.vel.y);
    p.pos.y = pb::abs(p.pos.y);

    p.age += dt;
    const auto t = p.age / p.life;
    p.colour = 0xffU | pb::to_uint(green(t)) << 8 | pb::to_uint(alpha(t)) << 24;
    return p.age < p.life;
  }

  float dt;
};

struct DrawEmber {
  void operator()(const auto& p, auto& vertex) const {
    vertex.pos = p.pos;
    vertex.size = p.size * (1.0F + p.age);
    vertex.colour = p.colour;
  }
};

template <class Container>
class Fireworks {
 public:
  Fireworks() : vertices_(max_vertices) { embers_.reserve(max_vertices); }

  // Returns the vertices to draw.
  std::span<const Vertex> frame(float dt) {
    for (int i = 0; i < 12; ++i) {
      newborns_.push_back({.pos = {0, 0.5F, 0},
                           .vel = {random(-2, 2), random(6, 11), random(-2, 2)},
                           .life = random(1.5F, 2.5F),
                           .size = 0.1F,
                           .sparks = 3,
                           .source = "fountain"});
    }
    embers_.spawn_batch(newborns_);
    newborns_.clear();

    // on_death may not touch the container, so the sparks wait for the next frame.
    const std::size_t drawn = embers_.update_and_draw(MoveEmber{dt}, DrawEmber{}, vertices_,
                                                      [this](const Ember& dead) { burst(dead); });
    return {vertices_.data(), drawn};
  }

 private:
  static constexpr std::size_t max_vertices = 4000;

  // From the ember alone, since containers report their dead in different orders.
  void burst(const Ember& dead) {
    for (int i = 0; i < dead.sparks; ++i) {
      const float angle = dead.life * 100 + 2.1F * static_cast<float>(i);
      newborns_.push_back({.pos = dead.pos,
                           .vel = {3 * pb::cos(angle), 2, 3 * pb::sin(angle)},
                           .life = dead.life / 4,
                           .size = dead.size / 2,
                           .source = "burst"});
    }
  }

  float random(float low, float high) {
    seed_ = seed_ * 1664525U + 1013904223U;
    return pb::lerp(low, high, static_cast<float>(seed_ >> 8) * 0x1p-24F);
  }

  Container embers_;
  std::vector<Ember> newborns_;
  std::vector<Vertex> vertices_;
  std::uint32_t seed_ = 1;
};
