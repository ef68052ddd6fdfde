// Particles as games write them, each awkward in its own way.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "particlebench/fields.hpp"
#include "random.hpp"

// No operators of its own.
struct Vec3 {
  float x, y, z;
};

struct Spark {
  Vec3 pos, vel;
  float age, life;
  std::uint32_t colour;
  std::uint16_t frame;
  const void* texture;
};

namespace engine {

// Its product is not componentwise, and `*=` sees its argument change if that is one of its parts.
struct Rotor {
  Rotor() = default;
  // Unconstrained, as glm's are.
  Rotor(auto real, auto imaginary)
      : re(static_cast<float>(real)), im(static_cast<float>(imaginary)) {}
  Rotor& operator*=(const float& scale) {
    re *= scale;
    im *= scale;
    return *this;
  }
  friend Rotor operator*(const Rotor& a, const Rotor& b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  float re, im;
};

struct Tagged {
  float value = 3;
  std::uint32_t unlisted_tag = 5;
};

struct Colour {
  std::uint8_t r, g, b, a;
};

struct alignas(128) Debris {
  std::uint8_t kind;
  Rotor turn, spin;
  double unlisted_mass;
  Tagged held, spare;
  Vec3 trail[2];
  std::array<float, 3> weights;
  std::int32_t hits, charge;
  std::uint32_t flags, seed;
  float a, b;
  bool lit;
  Colour tint;
  std::int8_t tilt;
  std::int16_t sway;
};

}  // namespace engine

// Outside its struct's namespace, where only the field list can see it.
inline engine::Rotor operator/(const engine::Rotor& r, float by) {
  return {r.re / by + 1, r.im / by};
}

// Out of order, with a field that draw leaves alone and one that it cannot see.
struct Corner {
  Vec3 at;
  std::uint32_t colour;
  float untouched = 7;
  std::uint16_t unlisted = 9;
};

PARTICLEBENCH_FIELDS(Vec3, x, y, z);
PARTICLEBENCH_FIELDS(Spark, pos, vel, age, life, colour);
PARTICLEBENCH_FIELDS(engine::Rotor, im, re);
PARTICLEBENCH_FIELDS(engine::Colour, r, g, b, a);
PARTICLEBENCH_FIELDS(engine::Tagged, value);
PARTICLEBENCH_FIELDS(engine::Debris, b, a, turn, spin, held, spare, trail, weights, hits, charge,
                     flags, seed, lit, tint, tilt, sway);
PARTICLEBENCH_FIELDS(Corner, colour, untouched, at);

namespace particlebench::test {

// Calls visit(number) on every field, listed or not.
void each_field(Spark& p, auto visit) {
  visit(p.pos.x, p.pos.y, p.pos.z, p.vel.x, p.vel.y, p.vel.z, p.age, p.life, p.colour, p.frame,
        p.texture);
}

void each_field(engine::Debris& p, auto visit) {
  visit(p.kind, p.turn.re, p.turn.im, p.spin.re, p.spin.im, p.unlisted_mass, p.held.value,
        p.held.unlisted_tag, p.spare.value, p.spare.unlisted_tag, p.trail[0].x, p.trail[0].y,
        p.trail[0].z, p.trail[1].x, p.trail[1].y, p.trail[1].z, p.weights[0], p.weights[1],
        p.weights[2], p.hits, p.charge, p.flags, p.seed, p.a, p.b, p.lit, p.tint.r, p.tint.g,
        p.tint.b, p.tint.a, p.tilt, p.sway);
}

void each_field(Corner& v, auto visit) {
  visit(v.at.x, v.at.y, v.at.z, v.colour, v.untouched, v.unlisted);
}

template <class T>
void randomise(T& field, Random& random) {
  if constexpr (std::is_pointer_v<T>) {
    static const char textures[16]{};
    field = textures + random.below(16);
  } else if constexpr (std::is_floating_point_v<T>) {
    field = static_cast<T>(random.between(-4000, 4000)) / 1000;
  } else if constexpr (std::is_same_v<T, bool>) {
    field = random.below(2) == 0;
  } else if constexpr (std::is_signed_v<T>) {
    field = static_cast<T>(random.between(-1000, 1000));
  } else {
    field = static_cast<T>(mix(random.below(1 << 30)));
  }
}

template <class P>
P random_particle(Random& random) {
  P particle{};
  each_field(particle, [&](auto&... fields) { (randomise(fields, random), ...); });
  return particle;
}

// Which NaN an operation gives depends on the order of its operands, which the compiler chooses.
template <class T>
std::uint64_t bits_of(T field) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<std::uintptr_t>(field);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(field) ? 1 : std::bit_cast<std::uint64_t>(static_cast<double>(field));
  } else {
    return static_cast<std::uint64_t>(field);  // NOLINT(bugprone-signed-char-misuse)
  }
}

// A hash of the bits of every field, and of no padding.
template <class P>
std::uint64_t fingerprint(const P& original) {
  P particle = original;
  std::uint64_t hash = 0;
  each_field(particle, [&](auto&... fields) { ((hash = mix(hash + 1 + bits_of(fields))), ...); });
  return hash;
}

}  // namespace particlebench::test
