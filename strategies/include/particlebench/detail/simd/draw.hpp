// Draws a pack of particles, and turns the pack of vertices into the game's own structs.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/simd/struct_pack.hpp"
#include "particlebench/detail/soa_page.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

// The register of a pack that holds the struct's nth word.
template <class S, std::size_t Nth>
inline constexpr std::size_t register_of = [] {
  std::size_t index = 0;
  while (word_offsets<S>.at[index] != Nth * word_bytes) ++index;
  return index;
}();

// Writes four words of each lane's struct, from word `First`.
template <class S, std::size_t First, std::size_t... LaneIndex>
PARTICLEBENCH_INLINE void store_four_words(const std::byte* registers, std::byte* to,
                                           std::index_sequence<LaneIndex...> /*lanes*/) {
  Floats a;
  Floats b;
  Floats c;
  Floats d;
  PARTICLEBENCH_COPY_REGISTER(&a, (registers + register_of<S, First> * register_bytes));
  PARTICLEBENCH_COPY_REGISTER(&b, (registers + register_of<S, First + 1> * register_bytes));
  PARTICLEBENCH_COPY_REGISTER(&c, (registers + register_of<S, First + 2> * register_bytes));
  PARTICLEBENCH_COPY_REGISTER(&d, (registers + register_of<S, First + 3> * register_bytes));
  const Floats low[]{interleave<0>(a, c), interleave<0>(b, d)};
  const Floats high[]{interleave<1>(a, c), interleave<1>(b, d)};
  const Floats rows[]{interleave<0>(low[0], low[1]), interleave<1>(low[0], low[1]),
                      interleave<0>(high[0], high[1]), interleave<1>(high[0], high[1])};
  PARTICLEBENCH_EXPAND(store_four(rows[LaneIndex % 4], LaneIndex / 4,
                                  to + (LaneIndex * sizeof(S) + First * word_bytes)));
}

// Writes a struct for each lane. The last four words may overlap those before them.
template <class S, std::size_t... Four>
PARTICLEBENCH_INLINE void store_structs(const StructPack<S>& pack, std::byte* to,
                                        std::index_sequence<Four...> /*fours*/) {
  constexpr std::size_t words = sizeof(S) / word_bytes;
  if constexpr (words < 4 || pack_lanes < 4) {
    for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
      const StructLane<S> lone(pack, lane);
      std::memcpy(to + lane * sizeof(S), &lone.value, sizeof(S));
    }
  } else {
    PARTICLEBENCH_EXPAND((store_four_words<S, (4 * Four + 4 <= words ? 4 * Four : words - 4)>(
        bytes_of(pack), to, std::make_index_sequence<pack_lanes>{})));
  }
}

// Writes the vertices of the lanes in `live`, for as long as there is room.
template <class Writer>
PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE void draw_pack(const auto& particles, std::uint64_t live,
                                                          Writer& write) {
  using Vertex = typename Writer::Vertex;
  constexpr std::make_index_sequence<(sizeof(Vertex) / word_bytes + 3) / 4> fours{};
  StructPack<Vertex> vertices = Vertex{};
  write.draw(particles, vertices);
  if (live == low_bits(pack_lanes) && write.room() >= pack_lanes) [[likely]] {
    store_structs(vertices, reinterpret_cast<std::byte*>(write.next), fours);
    write.next += pack_lanes;
    return;
  }
  std::byte all[pack_lanes * sizeof(Vertex)];
  store_structs(vertices, all, fours);
  for (; live != 0 && write.next != write.end; live &= live - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(live));
    std::memcpy(static_cast<void*>(write.next++), all + lane * sizeof(Vertex), sizeof(Vertex));
  }
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
