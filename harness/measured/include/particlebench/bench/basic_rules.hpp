// The model `basic`, as the rules that a ContainerSimulation plays by. ModelRules has the same
// members.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "particlebench/bench/checksum.hpp"
#include "particlebench/bench/kernels.hpp"
#include "particlebench/bench/simulation_base.hpp"
#include "particlebench/fields.hpp"
#include "particlebench/math.hpp"

namespace particlebench::bench {

struct BasicVertex {
  float x, y, z;
  std::uint32_t colour;
};

}  // namespace particlebench::bench

PARTICLEBENCH_FIELDS(particlebench::bench::BasicVertex, x, y, z, colour);

namespace particlebench::bench {

extern const VertexKind basic_vertex;

struct Unused {};

// What the workload offers for each birth.
using SpawnRecord = Particle;

template <class P, class KernelType>
struct BasicRules {
  using Particle = P;
  using Kernel = KernelType;
  using Vertex = BasicVertex;
  using EmitterRef = Unused;
  static constexpr bool draws = true;
  static constexpr bool has_children = false;
  static constexpr bool has_emitters = false;
  static constexpr bool may_outlive = false;  // the lifespan that it was offered

  struct Draw {
    static constexpr detail::Policy policy = detail::Policy::simd;
    PARTICLEBENCH_INLINE void operator()(const auto& p, auto& vertex) const {
      vertex.x = to_float(p.x);
      vertex.y = to_float(p.y);
      vertex.z = to_float(p.z);
      vertex.colour = p.colour;
    }
  };

  explicit BasicRules(const SimulationSetup& /*setup*/) {}

  static const VertexKind& vertex_kind() { return basic_vertex; }

  PARTICLEBENCH_INLINE static auto kernel_for(const Step& /*step*/, auto kernel) { return kernel; }
  PARTICLEBENCH_INLINE static Draw draw_for(const Step& /*step*/) { return {}; }
  PARTICLEBENCH_INLINE static auto kernel_for_any_emitter(auto kernel) { return kernel; }
  PARTICLEBENCH_INLINE static Draw draw_for_any_emitter() { return {}; }

  static Kernel kernel(const SimulationSetup& setup) { return Kernel(setup.dt); }

  // A record is already the particle, but for a payload, which is quicker to make than to fetch.
  void prepare(std::span<const Step> /*steps*/, std::span<const SpawnRecord> /*records*/,
               float /*dt*/) {}
  void make_newborns() {}

  static decltype(auto) newborn(const SpawnRecord& record) {
    if constexpr (std::is_same_v<P, SpawnRecord>) {
      return record;
    } else {
      P particle;
      std::memcpy(static_cast<void*>(&particle), &record, sizeof record);
      if constexpr (P::payload_words > 0) {
        for (std::size_t i = 0; i < P::payload_words; ++i)
          particle.payload[i] = record.lifespan + static_cast<float>(static_cast<int>(i));
      }
      return particle;
    }
  }

  static P resting(std::size_t /*container*/, std::size_t /*index*/) {
    return newborn(SpawnRecord{});
  }

  PARTICLEBENCH_NOINLINE static std::uint64_t hash(const P& particle) {
    return hash_particle(particle);
  }

  // Reads what a kernel reads.
  static std::uint32_t touch(const P& p) {
    std::uint32_t seen = 0;
    for (const auto field : {p.x, p.y, p.z, p.vx, p.vy, p.vz, p.age, p.lifespan})
      seen |= std::bit_cast<std::uint32_t>(field);
    return seen;
  }
};

template <std::size_t Bytes, KernelKind Kind>
using BasicVariant =
    BasicRules<std::conditional_t<Kind == KernelKind::fixed, FixedParticle, BasicParticle<Bytes>>,
               std::tuple_element_t<static_cast<std::size_t>(Kind),
                                    std::tuple<EulerKernel, CollideKernel,
                                               FullKernel<BasicParticle<Bytes>>, FixedKernel>>>;

constexpr std::size_t bytes_in_name(std::string_view name) {
  std::size_t bytes = 0;
  for (const char letter : name) {
    if (letter >= '0' && letter <= '9') bytes = 10 * bytes + static_cast<std::size_t>(letter - '0');
  }
  return bytes;
}

constexpr KernelKind kernel_in_name(std::string_view name) {
  std::size_t kind = 0;
  while (!name.ends_with(kernel_names.at(kind))) ++kind;
  return static_cast<KernelKind>(kind);
}

// For a name such as "basic:36:euler". game_models.hpp adds the other built-in models.
template <detail::FieldName Model>
struct RulesNamed {
  using type = BasicVariant<bytes_in_name(Model.text), kernel_in_name(Model.text)>;
};

}  // namespace particlebench::bench
