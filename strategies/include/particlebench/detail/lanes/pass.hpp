// The one SIMD pass: it runs a kernel on a pack, and draws the survivors. Every container and array
// goes through it, and differs only in its Source, which has:
//
//   load(), at<N>(), store()   a register with word N of each lane's particle, between those two
//   place()                    where they lie, with visit(lanes, function), which calls it with
//   each
//                              of those particles, and update(lane, kernel)
//
// A source must give every lane the values of some live particle. So a kernel never divides by an
// empty slot's zero, nor lets a dead one decay into denormals.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "particlebench/detail/base/callbacks.hpp"
#include "particlebench/detail/lanes/across_lanes.hpp"
#include "particlebench/detail/lanes/gate.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

// A kernel that names its type, or that changes its own state, runs on one particle at a time.
template <class P, class Kernel>
concept KernelTakesPacks = !NamesItsTypes<Kernel> && Listed<P> &&
                           requires(const Kernel& kernel, ParticlePack<P>& p) { kernel(p); };

template <class P, class Writer>
concept WriterTakesPacks =
    !NamesItsTypes<decltype(Writer::draw)> && Listed<P> && Listed<typename Writer::Vertex> &&
    requires(const Writer& write, const ParticlePack<P>& p,
             StructPack<typename Writer::Vertex>& vertices) { write.draw(p, vertices); };

template <class P, class Writer>
using DrawGate = Gate<P, decltype(Writer::draw), typename Writer::Vertex>;

template <class T>
using CheapCopy = std::conditional_t<std::is_trivially_copyable_v<T>, T, const T&>;

// These two stand in for a pack that was spoilt. They take copies, so that the pass can keep its
// own in registers, and the optimiser drops their calls from a kernel that it sees whole.
template <class P, class Kernel>
PARTICLEBENCH_COLD PARTICLEBENCH_NOINLINE std::uint64_t update_alone(auto place, std::uint64_t live,
                                                                     CheapCopy<Kernel> kernel) {
  Gate<P, Kernel>::close();
  std::uint64_t survivors = 0;
  for (; live != 0; live &= live - 1)
    survivors |= place.update(static_cast<std::size_t>(std::countr_zero(live)), kernel)
                     ? live & (0 - live)
                     : 0;
  return survivors;
}

template <class P, class Writer>
PARTICLEBENCH_COLD PARTICLEBENCH_NOINLINE auto* draw_alone(auto place, std::uint64_t live,
                                                           Writer write) {
  if constexpr (WriterTakesPacks<P, Writer>) {
    if (spoilt_lanes != 0) DrawGate<P, Writer>::close();
  }
  place.visit(live, write);
  return write.next;
}

// Writes the vertices of the lanes in `live`, for as long as there is room. It never reads them.
template <class Vertex>
PARTICLEBENCH_INLINE void write_vertices(const StructPack<Vertex>& vertices, std::uint64_t live,
                                         auto& write) {
  Transposed<Vertex, false> words{};
  StructLeaves<Vertex>::repack(&vertices, words);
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
    std::memcpy(static_cast<void*>(write.next++), all + lane * sizeof(Vertex), sizeof(Vertex));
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
      ParticleLeaves<P>::repeat_first_of(live, &pack);
    }
    StructPack<Vertex> vertices = Vertex{};
    std::as_const(write).draw(std::as_const(pack), vertices);
    if (spoilt_lanes != 0) [[unlikely]] {
      write.next = draw_alone<P>(source.place(), live, write);
      return;
    }
    write_vertices(vertices, live, write);
  } else if constexpr (Draws<Writer>) {
    source.place().visit(live, write);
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
  PARTICLEBENCH_ASSUME(active_lanes == nullptr);
  PARTICLEBENCH_ASSUME(spoilt_lanes == 0);
  ParticlePack<P> pack(Unset{});
  source.load();
  ParticleLeaves<P>::unpack(source, &pack);
  const std::uint64_t survivors = bit_for_each_lane(lanes_as<bool>(kernel(pack)));
  if (spoilt_lanes != 0) [[unlikely]] {
    live = update_alone<P, Kernel>(source.place(), live, kernel);
    if constexpr (Draws<Writer>) write.next = draw_alone<P>(source.place(), live, write);
    return live;
  }
  ParticleLeaves<P>::repack(&pack, source);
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
    PARTICLEBENCH_ASSUME(active_lanes == nullptr);
    PARTICLEBENCH_ASSUME(spoilt_lanes == 0);
    ParticlePack<P> pack(Unset{});
    source.load();
    ParticleLeaves<P>::unpack(source, &pack);
    draw_lanes<P>(source, pack, live | valid_lanes, live, write);
  } else {
    source.place().visit(live, write);
  }
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
