// Generic kernels that must mean the same for a pack as for one particle. `choice` picks one at run
// time, so that each container is compiled once for a struct.
#pragma once

#include <cmath>
#include <limits>
#include <utility>

#include "game/structs.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/math.hpp"

namespace particlebench::test {

namespace pb = particlebench;

inline auto doubled(auto value) {
  value *= 2;
  return value;
}

inline void swap_through_references(auto& a, auto& b) {
  const auto old = a;
  a = b;
  b = old;
}

enum Flag { bounced = 4 };  // NOLINT(performance-enum-size): as old game code has it

// The one that the optimiser sees whole, as it does in a game.
struct SparkKernel {
  using Particle = Spark;
  static constexpr int choices = 1;

  auto operator()(auto& p) const {
    constexpr float dt = 0.3F;
    p.vel.y -= 0.98F * dt;
    const auto speed = pb::sqrt(p.vel.x * p.vel.x + p.vel.y * p.vel.y + p.vel.z * p.vel.z);
    p.vel.x *= pb::select(speed > 3.0F, 3.0F / speed, 1.0F);
    p.pos += p.vel * dt;
    p.age += dt;
    const auto alpha = pb::to_uint(pb::clamp(1.0F - p.age / p.life, 0.0F, 1.0F) * 255.0F);
    p.colour = (p.colour & 0xffffffU) | (alpha << 24);
    return (p.age < p.life + 3) & (p.pos.y >= -4.0F);
  }

  static void draw(const auto& p, auto& vertex) {
    vertex.at = p.pos + p.vel;
    vertex.colour = p.colour;
  }

  int choice;
};

struct DebrisKernel {
  using Particle = engine::Debris;
  static constexpr int choices = 14;

  PARTICLEBENCH_NOINLINE auto operator()(auto& p) const {
    if (choice == 0) copies(p);
    if (choice == 1) floats(p);
    if (choice == 2) integers(p);
    if (choice == 3) compounds(p);
    if (choice == 4) comparisons(p);
    if (choice == 5) conversions(p);
    if (choice == 6) ordinary_code(p);
    if (choice == 7) functions(p);
    if (choice == 8) extremes(p);
    if (choice == 9) structs(p);
    if (choice == 10) arrays(p);
    if (choice == 11) narrow_fields(p);
    if (choice == 12) elementary(p);
    if (choice == 13) tables(p);
    p.seed = p.seed * 1664525U + 1013904223U;
    return p.seed >> 29;
  }

  static void copies(auto& p) {
    auto step = p.a;
    step *= 2.0F;
    p.b += step + doubled(p.b);
    auto& same = p.a;
    same += 1;
    p.weights[0] = p.a;
    swap_through_references(p.a, p.b);
    std::swap(p.hits, p.charge);
    auto whole = p;
    whole.a += 5;
    whole.trail[0].x = 0;
    p.weights[1] = p.weights[2] = whole.a;
    auto before = p;
    p.b = 100;
    p = before;
  }

  static void floats(auto& p) {
    constexpr float uncaptured = 0.5F;
    [](auto& q) {
      q.a = pb::min(q.a * uncaptured, uncaptured) + pb::select(q.b < uncaptured, uncaptured, q.b);
      q.trail[0] *= uncaptured;
      q.trail[1] = q.trail[1] * uncaptured;
    }(p);
    p.weights[0] = -p.a + +p.b - 2 * p.a / (p.b + 0.25F);
    p.weights[1] = 1 / p.a - (3.0F - p.b);
    p.weights[2] = -(p.a - p.a);
  }

  static void integers(auto& p) {
    const auto divisor = (p.charge & 14) - 7;
    p.hits = p.hits / divisor + p.hits % divisor * 3 - (p.charge >> 2) + (-p.charge << 3) +
             100 % divisor;
    p.hits = (p.hits >> (p.flags & 3)) % 1000;
    p.flags = (~p.flags ^ p.seed << (p.seed & 31)) | (p.seed >> (p.flags % 32) & bounced);
    p.flags = p.flags / ((p.seed >> 20) + 1) + p.seed % 7 - (1U << (p.seed & 15)) + -p.flags;
  }

  static void compounds(auto& p) {
    ((p.a += p.b) -= 0.5F) /= 3;
    p.flags ^= p.seed;
    p.flags <<= 3;
    p.flags |= 5;
    p.flags >>= p.seed & 3;
    p.flags &= ~0x100U;
    p.flags %= 100'003;
    p.hits *= 3;
    p.hits /= 4;
    const auto old = p.hits++;
    const auto less = --p.charge;
    p.charge = old - less;
    ++p.b;
    p.weights[0] = p.a--;
  }

  static void comparisons(auto& p) {
    const auto whole = pb::floor(p.a);
    p.flags = (whole < 1) | (whole <= 1) << 1 | (whole > 1) << 2 | (1 >= whole) << 3 |
              (whole == 1) << 4 | (whole != 1) << 5 | (p.hits < p.charge) << 6 |
              (p.seed > 0x80000000U) << 7 | (p.seed <= p.flags) << 8 | !(p.hits & 1) << 9 |
              ((p.a < 0) == (p.b < 0)) << 10 | ((p.a < 0) ^ (p.hits < 0)) << 11;
    auto either = p.a > 0;
    either |= p.b > 0;
    either &= true & (p.hits > 0);
    p.b += either * 2.0F;
    p.charge = ~(0 + either) - either;
  }

  // C++ computes these in double, in unsigned, or in 64 bits, and so must a pack.
  static void conversions(auto& p) {
    p.a = p.a * 0.1 + p.b / 3.0;
    p.b += 0.7;
    p.weights[0] = p.seed;
    p.weights[1] = p.hits * 0.37F + pb::select(p.a > 0.1, p.hits, 0.5);
    p.hits *= 0.75F;
    p.charge = p.weights[2] * 100;
    p.flags = p.seed * std::uint64_t{0x9e3779b97f4a7c15} >> 32;
    p.flags += p.charge + std::uint8_t{200};
    p.weights[2] = pb::sqrt(pb::abs(p.a * 1.1)) + pb::floor(p.b * 1.5) + pb::to_int(p.b * 2.5);
  }

  static void ordinary_code(auto& p) {
    const auto fold = [](Vec3& at, int& hits, float by, auto& weights, engine::Colour& tint) {
      while (at.x > 0.5F) at.x = std::fmod(at.x, 2.0F) - 1;
      if (hits != 0) hits = 1000 / hits;
      std::swap(weights[0], weights[2]);
      weights[1] += by;
      ++tint.g;
    };
    pb::for_each_if(p.a > 0, fold, p.trail[1], p.hits, p.b * 2, p.weights, p.tint);
    pb::for_each_if(p.hits % 2, [](bool& lit, auto& tilt) { lit = --tilt > 0; }, p.lit, p.tilt);
  }

  static void functions(auto& p) {
    static constexpr Curve keyed{{0.1F, 2.0F}, {0.4F, -1.0F}, {0.4F, 5.0F}, {0.9F, 0.0F}};
    static constexpr Curve even{1.0F, 3.0F, 0.0F};
    p.weights = {pb::min(p.a, p.b) + pb::max(p.a, 0.5F) + pb::clamp(p.b, -1, p.a),
                 pb::abs(p.a) + pb::floor(p.b) + pb::lerp(p.a, 2.0F, p.b) + pb::sqrt(p.hits & 255),
                 keyed(p.a / 4) + even(p.b)};
    p.charge = pb::clamp(p.hits, -300, 300) + pb::abs(p.charge % 50) + pb::to_int(p.a * 9);
    p.flags = pb::min(p.seed, p.flags) + pb::to_uint(p.b * 1e9F) + pb::to_uint(p.hits);
    p.a = pb::sin(p.a * 50) * 3 + pb::to_float(p.seed) * 1e-10F;
    p.b = pb::cos(p.b * 50) * 3;
  }

  static void extremes(auto& p) {
    using Limits = std::numeric_limits<float>;
    static constexpr Curve curve{1.0F, 3.0F};
    auto x = p.a;
    unsigned pick = 0;
    for (const float special :
         {0.0F, -0.0F, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), 0x1p31F,
          -0x1p31F, 0x1p32F, 0x1.fffffep31F, -3e9F, 8388607.5F, -0.5F, 1e30F, Limits::denorm_min()})
      x = pb::select((p.seed >> 8 & 15) == pick++, special, x);
    p.hits = pb::to_int(x);
    p.flags = pb::to_uint(x);
    p.weights = {pb::floor(x), pb::sqrt(x), pb::abs(x)};
    p.trail[0] = {pb::min(x, 0.0F), pb::min(0.0F, x), pb::max(x, 0.0F)};
    p.trail[1] = {pb::max(0.0F, x), pb::sin(x), curve(x)};
    p.b = -x;
    p.turn = {pb::exp(x), pb::log(x)};
    p.spin = {pb::atan2(x, p.a) + pb::atan2(0.0F, x), pb::pow(x, 3)};
    p.held.value = pb::max(x, std::numeric_limits<decltype(x)>::epsilon());
    p.spare.value = ramp()(x).y + pb::lookup(std::array{1.0F, 2.0F}, x);
    p.charge =
        (x >= 0) + 2 * (x <= 0) + 4 * (x != x) + 8 * !x;  // NOLINT(misc-redundant-expression)
  }

  static void structs(auto& p) {
    constexpr Vec3 wind{0.5F, 0, -1};
    p.turn = p.turn * p.spin / 4.0F;
    p.spin *= p.spin.re;
    p.spin = {p.a, p.spin.im / 100};
    std::swap(p.held, p.spare);
    const decltype(p.held) fresh{};
    p.spare = pb::select(p.b > 0, fresh, p.spare);
    p.trail[0] =
        pb::select(p.a > 0, -p.trail[1], wind) + wind * p.b - 2 * p.trail[0] / p.trail[1].z;
    p.trail[1] = pb::lerp(p.trail[1], wind, p.a);
    p.trail[1] *= p.trail[1].x;
    p.trail[1] -= p.trail[0];
  }

  static void narrow_fields(auto& p) {
    p.tint.r += 200;
    p.tint.g = p.tint.g * p.tint.a / 255 - p.tilt;
    p.tint.b = pb::clamp(p.a, 0, 1) * 255;
    p.hits = (p.tint.a << 8 | p.tint.r) + ~p.tint.g + (p.tilt >> 1) + (p.sway < p.tint.b) + p.lit;
    p.sway *= p.tilt--;
    p.tilt = pb::select(p.lit & (++p.tint.a > 9), p.tilt, p.sway);
    p.b = pb::min(p.tint.r, p.tint.g) + pb::abs(p.tilt) * 0.5F;
    p.lit = p.lit != (p.a > 0);
    p.tint = pb::select(p.lit, p.tint, engine::Colour{1, 2, 3, 250});
    p.tint = {p.tint.a, p.tint.b, 0, 255};
  }

  static void elementary(auto& p) {
    p.weights = {pb::exp(p.a * 25), pb::log(p.b), pb::atan2(p.a, p.b)};
    p.trail[0] = {pb::pow(p.a, p.b), pb::pow(p.b, p.hits % 4), pb::random(p.flags)};
    p.trail[1].x = pb::exp(p.a * 0.5) + pb::pow(p.b * p.b * 1.0, 2);
    p.flags = pb::hash(p.hits);
  }

  static const Baked<Vec3>& ramp() {
    static const Baked<Vec3> baked(9, [](float t) { return Vec3{t * t, 1 / (t + 1), -t}; });
    return baked;
  }

  static void tables(auto& p) {
    static constexpr engine::Colour colours[]{{1, 2, 3, 4}, {200, 201, 202, 203}, {9, 8, 7, 6}};
    static constexpr std::int16_t steps[]{-300, 5, 7000, 1};
    static const Baked<float> size(5, [](float t) { return 3 - t * t; });
    static const std::vector<engine::Tagged> tags{{1, 2}, {3, 4}};
    p.tint = pb::lookup(colours, p.hits / 200);
    p.charge = pb::lookup(steps, p.a) + pb::lookup(steps, p.flags);
    p.held = pb::lookup(tags, p.lit);
    p.trail[0] = ramp()(p.a / 3);
    p.b = size(p.b / 3);
  }

  void arrays(auto& p) const {
    for (auto&& weight : p.weights) weight += p.a;
    for (auto weight : p.weights) p.b += (weight *= 0.5F);
    p.weights[static_cast<std::size_t>(choice) % 3] = p.trail[choice % 2].y;
    p.trail[1] = p.trail[0];
    p.turn = {};
    p.spin = {p.b, 1};
    p.trail[0] = {1, 2, 3};
  }

  static void draw(const auto& p, auto& vertex) {
    vertex.at = {p.a, p.turn.re, p.weights[2]};
    vertex.colour += p.flags;
  }

  int choice;
};

}  // namespace particlebench::test
