// The benchmark's own particle. The 2004 article gives only its size, 36 bytes, so the fields are a
// reconstruction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "particlebench/fields.hpp"

namespace particlebench {

inline constexpr std::size_t core_particle_bytes = 36;

// A particle larger than 36 bytes appends payload, which stands for a game's further state.
template <std::size_t Bytes, class ScalarType = float>
struct BasicParticle {
  static_assert(Bytes > core_particle_bytes && Bytes % 4 == 0 && sizeof(ScalarType) == 4);
  using Scalar = ScalarType;
  static constexpr std::size_t payload_words = (Bytes - core_particle_bytes) / 4;

  Scalar x, y, z;
  Scalar vx, vy, vz;
  Scalar age, lifespan;
  std::uint32_t colour;
  std::array<Scalar, payload_words> payload;
};

template <class ScalarType>
struct BasicParticle<core_particle_bytes, ScalarType> {
  using Scalar = ScalarType;
  static constexpr std::size_t payload_words = 0;

  Scalar x, y, z;
  Scalar vx, vy, vz;
  Scalar age, lifespan;
  std::uint32_t colour;
};

using Particle = BasicParticle<core_particle_bytes>;

// For processors with no FPU: position in 16.16, velocity in 24.8 and times in microseconds.
using FixedParticle = BasicParticle<core_particle_bytes, std::int32_t>;

template <class P>
inline constexpr bool is_basic_particle = false;
template <std::size_t Bytes, class Scalar>
inline constexpr bool is_basic_particle<BasicParticle<Bytes, Scalar>> = true;

static_assert(sizeof(Particle) == core_particle_bytes);

}  // namespace particlebench

// PARTICLEBENCH_FIELDS takes no template. The fields are in the order that an Euler step reads
// them, which the hardware prefetcher needs. The payload is left out, so that a birth is one copy.
PARTICLEBENCH_ALLOW_OFFSETOF
template <std::size_t Bytes, class Scalar>
struct ParticlebenchFields<particlebench::BasicParticle<Bytes, Scalar>> {
  using P = particlebench::BasicParticle<Bytes, Scalar>;
  PARTICLEBENCH_FIELD_LIST_(P, x, vx, y, vy, z, vz, age, lifespan, colour)
};
PARTICLEBENCH_RESTORE_WARNINGS
