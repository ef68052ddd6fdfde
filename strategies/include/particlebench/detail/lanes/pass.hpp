// The one SIMD pass: it runs a kernel on a pack, and draws the survivors. Every container and array
// goes through it, and differs only in its Source, which has:
//
//   load(), at<N>(), store()   a register with word N of each lane's particle, between those two
//   visit(lanes, function)     calls it with each of those particles
//
// A source must give every lane the values of some live particle. So a kernel never divides by an
// empty slot's zero, nor lets a dead one decay into denormals.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "particlebench/detail/base/one_at_a_time.hpp"
#include "particlebench/detail/lanes/across_lanes.hpp"
#include "particlebench/detail/lanes/check.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

// These two ask for more than the policy only so that a mistake gets one error, from `require`.
template <class P, class Kernel>
concept KernelTakesPacks = policy_of<Kernel> == Policy::simd && Listed<P> &&
                           requires(const Kernel& kernel, ParticlePack<P>& p) { kernel(p); };

template <class P, class Writer>
concept WriterTakesPacks =
    policy_of<Writer> == Policy::simd && Listed<P> && Listed<typename Writer::Vertex> &&
    requires(const Writer& write, const ParticlePack<P>& p,
             StructPack<typename Writer::Vertex>& vertices) { write.draw(p, vertices); };

struct InPacksOrPlain {
  template <class P, class Kernel>
  static constexpr bool updates_packs = KernelTakesPacks<P, Kernel>;
  template <class P, class Writer>
  static constexpr bool draws_packs = WriterTakesPacks<P, Writer>;

  // Compiles what is in pb::simd both for packs and for one particle, in every build, and here
  // where the trace above an error is still short. Kernel is void for a pass that only draws.
  template <class P, class Kernel, class Writer>
  PARTICLEBENCH_INLINE static auto require() {
    constexpr bool simd_kernel = policy_of<Kernel> == Policy::simd;
    constexpr bool simd_draw = policy_of<Writer> == Policy::simd;
    static_assert(HasFieldList<P> || !(simd_kernel || simd_draw),
                  "pb::simd needs PARTICLEBENCH_FIELDS(YourParticle, its, fields) at global scope");
    if constexpr (KernelTakesPacks<P, Kernel>) {
      static_cast<void>([](const Kernel& kernel, ParticlePack<P>& pack, P& lone) {
        static_cast<void>(kernel(pack));
        static_cast<void>(kernel(lone));
      });
    } else {
      static_assert(
          !simd_kernel || !Listed<P>,
          "a pb::simd kernel must take any type, and not be mutable: [](auto& p) { ... }");
    }
    if constexpr (WriterTakesPacks<P, Writer>) {
      using Vertex = typename Writer::Vertex;
      static_cast<void>([](const Writer& write, const ParticlePack<P>& pack,
                           StructPack<Vertex>& vertices, const P& lone, Vertex& vertex) {
        write.draw(pack, vertices);
        write.draw(lone, vertex);
      });
    } else if constexpr (simd_draw && Listed<P>) {
      static_assert(
          HasFieldList<typename Writer::Vertex>,
          "a pb::simd draw needs PARTICLEBENCH_FIELDS(YourVertex, its, fields) at global scope");
      static_assert(!Listed<typename Writer::Vertex>,
                    "a pb::simd draw must take any types, and not be mutable: [](const auto& p, "
                    "auto& vertex) { ... }");
    }
    if constexpr (Draws<Writer>) require_no_result<P, Writer>();
  }
};

// Writes the vertices of the lanes in `live`, for as long as there is room. It never reads them.
template <class Vertex>
PARTICLEBENCH_INLINE void write_vertices(const StructPack<Vertex>& vertices, std::uint64_t live,
                                         auto& write) {
  Transposed<Vertex, false> words{};
  StructLeaves<Vertex>::repack(bytes_of(vertices), words);
  auto* next = reinterpret_cast<std::byte*>(write.next);
  if (live == all_lanes && write.room() >= pack_lanes) [[likely]] {
    words.store(InARow<sizeof(Vertex)>{next});
    write.next += pack_lanes;
    return;
  }
  std::byte all[pack_lanes * sizeof(Vertex)];
  words.store(InARow<sizeof(Vertex)>{all});
  for (; live != 0 && write.next != write.end; live &= live - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(live));
    PARTICLEBENCH_MEMCPY(static_cast<void*>(write.next++), all + lane * sizeof(Vertex),
                         sizeof(Vertex));
  }
}

// Draws the lanes in `live`. Those in `valid_lanes` hold a survivor's values, and the draw sees no
// other.
template <class P, class Writer>
PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE void draw_lanes(
    const auto& source, [[maybe_unused]] ParticlePack<P>& pack,
    [[maybe_unused]] std::uint64_t valid_lanes, std::uint64_t live, Writer& write) {
  if constexpr (WriterTakesPacks<P, Writer>) {
    using Vertex = typename Writer::Vertex;
    if (write.room() < pack_lanes) [[unlikely]] {
      while (static_cast<std::size_t>(std::popcount(live)) > write.room())
        live ^= std::bit_floor(live);
      valid_lanes = live;
    }
    if (valid_lanes != all_lanes) [[unlikely]] {
      if (live == 0) return;
      ParticleLeaves<P>::repeat_first_of(live, bytes_of(pack));
    }
    StructPack<Vertex> vertices = Vertex{};
    {
      const RunningPack running(live);
      if constexpr (checks_packs) {
        PackCheck<P, Vertex>::run(write.draw, source, live, pack, vertices);
      } else {
        std::as_const(write).draw(std::as_const(pack), vertices);
      }
    }
    write_vertices(vertices, live, write);
  } else if constexpr (Draws<Writer>) {
    source.visit(live, write);
  }
}

// Returns the lanes for which the kernel said yes, of which only those in `live` are particles.
//
// The kernel works on a copy. The optimiser drops the load of a word that goes unread, and the
// store of one that is unchanged, so a kernel pays only for the fields that it uses. That needs the
// kernel inlined, and Clang flattens only the calls of the function that asks.
template <class P, class Kernel, class Writer>
PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE std::uint64_t advance_pack(auto&& source,
                                                                      std::uint64_t live,
                                                                      const Kernel& kernel,
                                                                      Writer& write) noexcept {
  ParticlePack<P> pack(Unset{});
  source.load();
  ParticleLeaves<P>::unpack(source, bytes_of(pack));
  std::uint64_t survivors = 0;
  {
    const RunningPack running(live);
    if constexpr (checks_packs) {
      survivors = PackCheck<P>::run(kernel, source, live, pack, pack);
    } else {
      survivors = bit_for_each_lane(lanes_as<bool>(kernel(pack)));
    }
    survivors &= ~RunningPack::skipped();
  }
  ParticleLeaves<P>::repack(bytes_of(pack), source);
  source.store();
  draw_lanes<P>(source, pack, survivors, survivors & live, write);
  return survivors;
}

// The same with no kernel. The lanes in `valid_lanes` hold the values of some live particle.
template <class P, class Writer>
PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE void draw_pack(
    auto&& source, std::uint64_t live, Writer& write,
    [[maybe_unused]] std::uint64_t valid_lanes) noexcept {
  if constexpr (WriterTakesPacks<P, Writer>) {
    ParticlePack<P> pack(Unset{});
    source.load();
    ParticleLeaves<P>::unpack(source, bytes_of(pack));
    draw_lanes<P>(source, pack, live | valid_lanes, live, write);
  } else {
    source.visit(live, write);
  }
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
