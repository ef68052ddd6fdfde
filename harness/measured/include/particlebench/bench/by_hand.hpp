// soa-by-hand: what an expert would write for the sprites, with no library. It has an array for
// each field, and a short plain loop for each step, which the compiler vectorises.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>

#include "particlebench/bench/own_loop.hpp"
#include "particlebench/bench/sprites.hpp"

namespace particlebench::bench::sprite {

// A curve of up to five keys, from time 0 to time 1.
struct Lines {
  static constexpr std::size_t most = 5;

  constexpr Lines() = default;
  constexpr Lines(std::initializer_list<Curve::Key> keys)
      : Lines(std::span(keys.begin(), keys.size())) {}
  constexpr explicit Lines(std::span<const Curve::Key> keys) : count(keys.size()) {
    for (std::size_t i = 0; i < count; ++i) {
      time[i] = keys[i].time;
      value[i] = keys[i].value;
      if (i != 0) slope[i - 1] = (value[i] - value[i - 1]) / (time[i] - time[i - 1]);
    }
  }

  float time[most]{}, value[most]{}, slope[most]{};
  std::size_t count = 0;
};

// It has the members of a model's Current, for both models.
class ByHand {
 public:
  void spawn(const Sprite& sprite);
  std::size_t size() const { return size_; }
  void read_ahead() const;

  void update(const auto& emitter, float dt) { step(emitter.origin, emitter.effect->lines, dt); }
  void update(float dt);

  std::size_t draw(const auto& /*emitter*/, std::span<Corner> vertices) const {
    return draw(vertices);
  }
  std::size_t draw(std::span<Corner> vertices) const;

  void show_particles(auto visit) const {
    for (std::size_t i = 0; i < size_; ++i) visit(sprite_at(i));
  }

 private:
  struct Release {
    void operator()(float* fields) const;
  };

  void step(Vec3 origin, const Curves<Lines>& curves, float dt);
  void step_with(Vec3 origin, const Curves<Lines>& curves, float dt);
  Sprite sprite_at(std::size_t index) const;
  void grow();

  std::unique_ptr<float, Release> fields_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;  // and the distance from each array to the next
};

}  // namespace particlebench::bench::sprite
