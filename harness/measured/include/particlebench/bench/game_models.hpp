// The models `sprite` and `authored`.
#pragma once

#include <vector>

#include "particlebench/bench/by_hand.hpp"
#include "particlebench/bench/model_rules.hpp"

namespace particlebench::bench::sprite {

// One effect, whose curves are constants of the program, at the world's origin.
struct SpriteModel {
  using Particle = Sprite;
  using Vertex = Corner;
  static constexpr bool simd = true;

  static Sprite spawn(Birth& birth) { return spawn_at(birth, {}); }
  static auto update(auto& p, float dt) { return advance(p, {}, fire<Curve>, dt); }
  static void draw(const auto& p, auto& vertex) { draw_corner(p, vertex); }
  static float depth(const Corner& vertex) { return -vertex.pos.z; }
};

struct Effect {
  Curves<Curve> curves;
  Curves<Lines> lines;  // the same, for soa-by-hand
};

// Stands for reading an artist's files. Each curve has three to five keys.
inline std::vector<Effect> load_effects() {
  Birth random(0, 40);
  std::vector<Effect> effects(40);
  for (Effect& effect : effects) {
    const auto load = [&](Curve& curve, Lines& lines, float highest) {
      const std::uint32_t last = 2 + random.bits() % 3;
      std::vector<Curve::Key> keys;
      for (std::uint32_t i = 0; i <= last; ++i) {
        const float shift = i == 0 || i == last ? 0 : random.uniform(-0.4F, 0.4F);
        const float time = (static_cast<float>(i) + shift) / static_cast<float>(last);
        keys.emplace_back(time, random.uniform(0, highest));
      }
      curve = Curve(keys);
      lines = Lines(keys);
    };
    load(effect.curves.growth, effect.lines.growth, 1.5F);
    load(effect.curves.red, effect.lines.red, 1);
    load(effect.curves.green, effect.lines.green, 1);
    load(effect.curves.blue, effect.lines.blue, 1);
    load(effect.curves.alpha, effect.lines.alpha, 1);
  }
  return effects;
}

// The same work as a game has it: curves that are known only at run time, and emitters that move.
struct AuthoredModel {
  using Particle = Sprite;
  using Vertex = Corner;
  static constexpr bool simd = true;

  struct Emitter {
    Vec3 origin, velocity;
    const Effect* effect;
  };

  static Emitter emitter(Birth& birth) {
    static const std::vector<Effect> effects = load_effects();
    return {.origin = {birth.uniform(-50, 50), birth.uniform(0, 5), birth.uniform(-50, 50)},
            .velocity = {birth.uniform(-4, 4), 0, birth.uniform(-4, 4)},
            .effect = &effects[birth.bits() % effects.size()]};
  }

  // It walks to and fro across the level.
  static void move(Emitter& emitter, float dt) {
    emitter.origin = emitter.origin + emitter.velocity * dt;
    if (emitter.origin.x * emitter.velocity.x > 200) emitter.velocity.x = -emitter.velocity.x;
    if (emitter.origin.z * emitter.velocity.z > 200) emitter.velocity.z = -emitter.velocity.z;
  }

  static Sprite spawn(Birth& birth, const Emitter& emitter) {
    return spawn_at(birth, emitter.origin);
  }
  static auto update(auto& p, const Emitter& emitter, float dt) {
    return advance(p, emitter.origin, emitter.effect->curves, dt);
  }
  static void draw(const auto& p, const Emitter& /*emitter*/, auto& vertex) {
    draw_corner(p, vertex);
  }
  static float depth(const Corner& vertex) { return -vertex.pos.z; }
};

}  // namespace particlebench::bench::sprite

template <>
struct particlebench::bench::RulesNamed<"sprite"> {
  using type = ModelRules<sprite::SpriteModel>;
};
template <>
struct particlebench::bench::RulesNamed<"authored"> {
  using type = ModelRules<sprite::AuthoredModel>;
};
