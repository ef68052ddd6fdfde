// A page of a structure of arrays: 64 particles, so that one machine word says which are dead. Each
// listed word has a column. The other bytes lie apart in rows, where a SIMD pass never loads them.
// None of this depends on the SIMD target, so files built for different CPUs can share a container.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/fields.hpp"

namespace particlebench::detail {

inline constexpr std::size_t block_slots = 16;  // a cache line of one word
inline constexpr std::size_t page_slots = 64;

// The lowest `count` bits, for a count from 1 to 64.
PARTICLEBENCH_INLINE constexpr std::uint64_t low_bits(std::size_t count) {
  return ~std::uint64_t{0} >> (64 - count);
}

// A field list may call its last words cold. Their columns lie with the rows, since the hardware
// prefetcher would load them if they lay between the others.
template <class P>
inline constexpr std::size_t hot_words = listed_words<P>;
template <class P>
  requires requires { ParticlebenchFields<P>::cold_words; } && Listed<P>
inline constexpr std::size_t hot_words<P> = listed_words<P> - ParticlebenchFields<P>::cold_words;

template <class P>
inline constexpr std::size_t cold_column_bytes =
    (listed_words<P> - hot_words<P>)*word_bytes * page_slots;

// Cold words are stored first. After a store through another pointer, the optimiser could no longer
// tell that one is unchanged.
template <class P, std::size_t N>
inline constexpr std::size_t nth_stored = (N + hot_words<P>) % listed_words<P>;

// All the words of 16 particles, then of the next 16. It needs no minimum size.
struct BlockLayout {
  static constexpr std::size_t word_stride = block_slots;
  template <class P>
  static constexpr std::size_t block_stride = hot_words<P> * block_slots;
};

// A long column for each word. Several streams come from main memory faster than one.
struct ColumnLayout {
  static constexpr std::size_t column_slots = 4096;
  // Staggered, so that the columns neither share cache sets nor alias at 4 KB.
  static constexpr std::size_t word_stride = column_slots + 5 * block_slots;
  template <class P>
  static constexpr std::size_t block_stride = block_slots;
};

// A word of any type. Unlike bytes it aliases nothing, so a loop that spawns or visits can keep its
// counters in registers.
enum class Bits : std::uint32_t {};

// The stride is a constant, so one pointer reaches all of a slot's hot words.
template <class P, std::size_t Stride>
struct StridedWords {
  PARTICLEBENCH_INLINE Bits* operator()(std::size_t i) const {
    return i < hot_words<P> ? hot + i * Stride : cold + (i - hot_words<P>)*page_slots;
  }

  // The same with no arithmetic left for a debug build.
  template <std::size_t I>
  PARTICLEBENCH_INLINE Bits* at() const {
    if constexpr (I < hot_words<P>) {
      return hot + I * Stride;
    } else {
      return cold + (I - hot_words<P>)*page_slots;
    }
  }

  Bits* hot;
  Bits* cold;
};

// Where one particle lies. word(i) is the address of its listed word i.
template <class P, class Words>
struct SoaSlot {
  PARTICLEBENCH_INLINE void load(Blank<P>& to) const {
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < listed_words<P>; ++i) {
      const Bits bits = *word(i);
      std::memcpy(to.bytes() + listed_offsets<P>.at[i], &bits, word_bytes);
    }
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < row_runs<P>.size; ++i) {
      const RowRun run = row_runs<P>.at[i];
      std::memcpy(to.bytes() + run.in_struct, row + run.in_row, run.bytes);
    }
  }

  PARTICLEBENCH_INLINE void store(const P& particle) const {
    const auto* const from = reinterpret_cast<const std::byte*>(&particle);
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < listed_words<P>; ++i) {
      Bits bits{};
      std::memcpy(&bits, from + listed_offsets<P>.at[i], word_bytes);
      *word(i) = bits;
    }
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < row_runs<P>.size; ++i) {
      const RowRun run = row_runs<P>.at[i];
      std::memcpy(row + run.in_row, from + run.in_struct, run.bytes);
    }
  }

  PARTICLEBENCH_INLINE void copy_from(auto source) const {
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < listed_words<P>; ++i) *word(i) = *source.word(i);
    if (row != source.row) std::memcpy(row, source.row, row_bytes<P>);
  }

  Words word;
  std::byte* row;
};

template <class P, class Layout>
struct SoaPage {
  using Slot = SoaSlot<P, StridedWords<P, Layout::word_stride>>;

  PARTICLEBENCH_INLINE Slot slot(std::size_t block, std::size_t lane) const {
    const std::size_t index = block * block_slots + lane;
    return {{hot + block * Layout::template block_stride<P> + lane,
             reinterpret_cast<Bits*>(cold) + index},
            cold + cold_column_bytes<P> + index * row_bytes<P>};
  }

  PARTICLEBENCH_INLINE Slot slot(std::size_t index) const {
    return slot(index / block_slots, index % block_slots);
  }

  // Block by block, which keeps the address arithmetic out of the inner loop.
  void for_each(std::uint64_t slots, auto& visit) const {
    for (std::size_t block = 0; slots != 0; ++block, slots >>= block_slots) {
      for (std::uint64_t lanes = slots & low_bits(block_slots); lanes != 0; lanes &= lanes - 1) {
        Blank<P> particle;
        slot(block, static_cast<std::size_t>(std::countr_zero(lanes))).load(particle);
        visit(static_cast<const P&>(particle.value));
      }
    }
  }

  // Only a pool's pages have these.
  PARTICLEBENCH_INLINE std::uint32_t* owners() const {
    return reinterpret_cast<std::uint32_t*>(cold) - page_slots;
  }

  Bits* hot;
  std::byte* cold;

  // For a pass that reads ahead.
  bool is_first = false;
  const Bits* next_hot = nullptr;
  std::size_t slots_after = 0;
};

}  // namespace particlebench::detail
