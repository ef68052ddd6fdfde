// Every particle type and kernel, with particles as plain bytes so that tests need no templates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "particlebench/bench/kernels.hpp"
#include "particlebench/bench/particle.hpp"
#include "particlebench/container_base.hpp"
#include "random.hpp"

namespace particlebench::test {

enum class Kernel : std::uint8_t { euler, collide, full, fixed };

// Not a power of two, so that a fused multiply-add would change the result.
inline constexpr float frame_seconds = 0.033F;

// Chooses at run time, so that a container's update is compiled once for all kernels.
template <class P>
struct ChosenKernel {
  auto operator()(auto& p) const {
    if constexpr (std::is_same_v<P, FixedParticle>) {
      return fixed(p);
    } else {
      if (choice == Kernel::collide) return static_cast<decltype(euler(p))>(collide(p));
      return euler(p);
    }
  }

  Kernel choice;
  EulerKernel euler{frame_seconds};
  CollideKernel collide{frame_seconds};
  FixedKernel fixed{frame_seconds};
};

// Returns use(the kernel).
template <class P>
auto with_kernel(Kernel choice, auto use) {
  if constexpr (P::payload_words > 0) {
    if (choice == Kernel::full) return use(FullKernel<P>(frame_seconds));
  }
  return use(simd(ChosenKernel<P>{choice}));
}

struct Workload {
  std::string name() const;

  // The particle's colour is its id. It dies of age within `max_frames` updates.
  std::string make_particle(Random& random, std::uint32_t id, int max_frames) const;

  // Applies the kernel with no container, and returns whether the particle lives.
  bool step(std::string& particle) const;

  double time_left(const std::string& particle) const;

  std::size_t bytes;
  Kernel kernel;
};

inline constexpr Workload basic_workload{core_particle_bytes, Kernel::euler};

std::vector<Workload> all_workloads();

std::uint32_t id_of(const void* particle);

// A container whose code does not depend on the kernel needs only a sample of the particle types.
enum class Coverage : std::uint8_t { sample, full };

inline bool covers(Coverage coverage, const Workload& workload) {
  return coverage == Coverage::full || (workload.kernel != Kernel::fixed && workload.bytes <= 64);
}

// Calls use(std::type_identity<P>{}) with the workload's particle type.
template <Coverage Types = Coverage::full>
auto with_particle_type(const Workload& workload, auto use) {
  if (workload.bytes == 64) return use(std::type_identity<BasicParticle<64>>{});
  if constexpr (Types == Coverage::full) {
    if (workload.kernel == Kernel::fixed) return use(std::type_identity<FixedParticle>{});
    if (workload.bytes == 128) return use(std::type_identity<BasicParticle<128>>{});
    if (workload.bytes == 256) return use(std::type_identity<BasicParticle<256>>{});
    if (workload.bytes == 1024) return use(std::type_identity<BasicParticle<1024>>{});
  }
  return use(std::type_identity<Particle>{});
}

}  // namespace particlebench::test
