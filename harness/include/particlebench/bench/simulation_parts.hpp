// The pieces that every Simulation is made of.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "particlebench/bench/simulation.hpp"
#include "particlebench/kernels.hpp"

namespace particlebench::bench {

// Keeps the compiler from merging one frame with the next, or dropping work that looks unused.
inline void compiler_barrier(const void* escaped) { asm volatile("" : : "r"(escaped) : "memory"); }

template <class P>
P make_particle(const Particle& record) {
  P particle;
  std::memcpy(static_cast<void*>(&particle), &record, sizeof record);
  if constexpr (P::payload_words > 0) {
    for (std::size_t i = 0; i < P::payload_words; ++i) {
      particle.payload[i] = record.lifespan + static_cast<float>(static_cast<int>(i));
    }
  }
  return particle;
}

template <class P>
void with_kernel(const SimulationSetup& setup, auto use) {
  if constexpr (std::is_same_v<P, FixedParticle>) {
    use(FixedKernel(setup.dt));
  } else {
    // With no payload, the full kernel is the Euler kernel.
    using Full = std::conditional_t<P::payload_words == 0, EulerKernel, FullKernel>;
    switch (setup.kernel) {
      case KernelKind::collide:
        return use(CollideKernel(setup.dt));
      case KernelKind::full:
        return use(Full(setup.dt));
      default:
        return use(EulerKernel(setup.dt));
    }
  }
}

inline void touch_particles(const auto& container) {
  std::uint32_t seen = 0;
  container.for_each([&seen](const auto& p) {
    for (const auto field : {p.x, p.y, p.z, p.vx, p.vy, p.vz, p.age, p.lifespan}) {
      seen |= std::bit_cast<std::uint32_t>(field);
    }
  });
  asm volatile("" : : "r"(seen));
}

class VertexBuffer {
 public:
  explicit VertexBuffer(std::size_t room) : vertices_(room) {}

  template <class C>
  [[gnu::noinline, gnu::flatten]] void fill_from(const C& container) {
    const std::size_t count = container.size();
    if (count > vertices_.size() - used_) used_ = 0;
    if (count > vertices_.size()) enlarge(count);
    Vertex* next = vertices_.data() + used_;
    container.for_each([&next](const auto& p) {
      *next++ = {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z),
                 p.colour};
    });
    used_ += count;
    compiler_barrier(next);
  }

 private:
  struct Vertex {
    float x, y, z;
    std::uint32_t colour;
  };

  [[gnu::noinline]] void enlarge(std::size_t count) { vertices_.resize(count); }

  std::vector<Vertex> vertices_;
  std::size_t used_ = 0;
};

}  // namespace particlebench::bench
