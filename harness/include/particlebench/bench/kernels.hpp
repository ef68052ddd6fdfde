// The kernels of the model `basic`. Each advances a particle by a frame, and returns whether it
// lives. A `policy` is what pb::simd or pb::pure would give it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/base/policy.hpp"

namespace particlebench {

struct EulerKernel {
  static constexpr detail::Policy policy = detail::Policy::simd;

  explicit EulerKernel(float seconds) : dt(seconds) {}

  PARTICLEBENCH_INLINE auto operator()(auto& p) const {
    p.x += p.vx * dt;
    p.y += p.vy * dt;
    p.z += p.vz * dt;
    p.age += dt;
    return p.age < p.lifespan;
  }

  float dt;
};

// Gravity, drag, and early death on hitting the floor at y = 0.
struct CollideKernel {
  static constexpr detail::Policy policy = detail::Policy::simd;
  static constexpr float gravity = 4.0F;
  static constexpr float drag_per_second = 0.1F;
  // Drag towards still air would end in denormal velocities, which are many times slower.
  static constexpr float wind = 0.5F;

  explicit CollideKernel(float seconds)
      : move(seconds), fall(gravity * seconds), drag(std::min(1.0F, drag_per_second * seconds)) {}

  PARTICLEBENCH_INLINE auto operator()(auto& p) const {
    p.vx += (wind - p.vx) * drag;
    p.vy -= p.vy * drag + fall;
    p.vz += (wind - p.vz) * drag;
    const auto young = move(p);
    return young & (p.y > 0.0F);
  }

  EulerKernel move;
  float fall;
  float drag;
};

// Euler, and a read and a write of every payload word. The payload is not listed, so this has no
// SIMD.
template <class P>
struct FullKernel {
  static constexpr detail::Policy policy = detail::Policy::pure;

  explicit FullKernel(float seconds) : move(seconds) {}

  PARTICLEBENCH_INLINE bool operator()(P& p) const {
    if constexpr (P::payload_words > 0) {
      const float dt = move.dt;
      for (auto& word : p.payload) word += dt;
    }
    return move(p);
  }

  EulerKernel move;
};

// Euler on a FixedParticle, with integers only.
struct FixedKernel {
  static constexpr detail::Policy policy = detail::Policy::simd;

  explicit FixedKernel(float seconds)
      : dt_16_16(static_cast<std::int32_t>(seconds * 65536.0)),
        dt_microseconds(static_cast<std::int32_t>(seconds * 1000000.0)) {}

  PARTICLEBENCH_INLINE auto operator()(auto& p) const {
    p.x += (p.vx * dt_16_16) >> 8;
    p.y += (p.vy * dt_16_16) >> 8;
    p.z += (p.vz * dt_16_16) >> 8;
    p.age += dt_microseconds;
    return p.age < p.lifespan;
  }

  std::int32_t dt_16_16;
  std::int32_t dt_microseconds;
};

}  // namespace particlebench
