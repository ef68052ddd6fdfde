// An effect as an artist authors it, and the structs that an engine already has for it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <istream>
#include <particlebench/fields.hpp>
#include <particlebench/math.hpp>
#include <string>
#include <vector>

namespace pb = particlebench;

struct Vec3 {
  float x, y, z;
};
struct Tint {
  float r, g, b, a;
};
struct Colour {
  std::uint8_t r, g, b, a;
};

struct Spark {
  Vec3 pos, vel;
  float age, life, angle, spin;
  std::uint32_t seed;
};

struct Corner {
  Vec3 pos;
  float u, v;
  Colour colour;
};
// A draw writes one struct for each particle, so four vertices are one struct.
struct Quad {
  Corner corners[4];
};

PARTICLEBENCH_FIELDS(Vec3, x, y, z);
PARTICLEBENCH_FIELDS(Tint, r, g, b, a);
PARTICLEBENCH_FIELDS(Colour, r, g, b, a);
PARTICLEBENCH_FIELDS(Spark, pos, vel, age, life, angle, spin, seed);
PARTICLEBENCH_FIELDS(Corner, pos, u, v, colour);
PARTICLEBENCH_FIELDS(Quad, corners);

struct Effect {
  float gravity = 0;
  float flipbook = 1;  // pictures along each side of the texture
  pb::Curve size;
  pb::Baked<Tint> tint;
};

// Reads torch.txt. The stream fails if the file is not like it.
inline Effect load_effect(std::istream& file) {
  Effect effect;
  std::string label;
  std::size_t count = 0;
  file >> label >> effect.gravity >> label >> effect.flipbook >> label >> count;
  std::vector<pb::Curve::Key> sizes(count, {0, 0});
  for (pb::Curve::Key& key : sizes) file >> key.time >> key.value;

  struct Stop {
    float time;
    Tint tint;
  };
  file >> label >> count;
  std::vector<Stop> stops(count);
  for (auto& [time, tint] : stops) file >> time >> tint.r >> tint.g >> tint.b >> tint.a;
  if (count < 2) file.setstate(std::ios::failbit);
  if (!file) return effect;

  effect.size = pb::Curve(sizes);
  // Baked takes any function, so this one can ease between the stops.
  effect.tint = pb::Baked<Tint>(64, [&](float t) {
    const auto next = std::find_if(stops.begin() + 1, stops.end() - 1,
                                   [&](const Stop& stop) { return t < stop.time; });
    const float share = (t - next[-1].time) / (next->time - next[-1].time);
    return pb::lerp(next[-1].tint, next->tint, share * share * (3 - 2 * share));
  });
  return effect;
}

struct Torch {
  Vec3 origin;
  const Effect* effect;
  pb::Bounds bounds;  // for culling
};

// `p` is one spark or a SIMD pack of them, so a choice is a select, and not an `if`.
auto move_spark(auto& p, Torch& torch, float dt) {
  p.seed = pb::hash(p.seed);
  p.vel.x += (pb::random(p.seed) - 0.5F) * 8 * dt;
  p.vel.y -= torch.effect->gravity * dt;
  p.vel += (torch.origin - p.pos) * (0.5F * dt);
  p.pos += p.vel * dt;
  p.vel.y = pb::select(p.pos.y < 0, pb::abs(p.vel.y) * 0.6F, p.vel.y);
  p.angle += p.spin * dt;
  p.age += dt;
  torch.bounds.add(p.pos.x, p.pos.y, p.pos.z);
  return p.age < p.life;
}

void draw_spark(const auto& p, const Torch& torch, auto& quad) {
  const Effect& effect = *torch.effect;
  const auto t = p.age / p.life;
  const auto size = effect.size(t);
  const auto across = size * pb::cos(p.angle);
  const auto up = size * pb::sin(p.angle);
  const auto tint = effect.tint(t);
  const auto picture = pb::floor(t * effect.flipbook * effect.flipbook);
  const float step = 1 / effect.flipbook;
  const auto row = pb::floor(picture * step);
  const auto column = picture - row * effect.flipbook;

  const auto place = [&](auto& corner, float right, float top) {
    corner.pos.x = p.pos.x + across * (right - 0.5F) - up * (top - 0.5F);
    corner.pos.y = p.pos.y + up * (right - 0.5F) + across * (top - 0.5F);
    corner.pos.z = p.pos.z;
    corner.u = (column + right) * step;
    corner.v = (row + top) * step;
    corner.colour.r = pb::to_int(tint.r);
    corner.colour.g = pb::to_int(tint.g);
    corner.colour.b = pb::to_int(tint.b);
    corner.colour.a = pb::to_int(tint.a);
  };
  place(quad.corners[0], 0, 0);
  place(quad.corners[1], 1, 0);
  place(quad.corners[2], 1, 1);
  place(quad.corners[3], 0, 1);
}
