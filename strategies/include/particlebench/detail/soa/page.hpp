// A page of a structure of arrays: 64 particles, so that one machine word says which are dead. Each
// listed word has a column. The other bytes lie apart in rows, where a SIMD pass never loads them.
// None of this depends on the SIMD target, so files built for different CPUs can share a container.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "particlebench/detail/fields/words.hpp"

namespace particlebench::detail {

inline constexpr std::size_t block_slots = 16;  // a cache line of one word
inline constexpr std::size_t page_slots = 64;

// All the words of 16 particles, then of the next 16. It needs no minimum size.
struct BlockLayout {
  static constexpr std::size_t word_stride = block_slots;
  template <class P>
  static constexpr std::size_t block_stride = listed_words<P> * block_slots;
};

// A long column for each word. Several streams come from main memory faster than one.
struct ColumnLayout {
  static constexpr std::size_t column_slots = 4096;
  // Staggered, so that the columns neither share cache sets nor alias at 4 KB.
  static constexpr std::size_t word_stride = column_slots + 5 * block_slots;
  template <class P>
  static constexpr std::size_t block_stride = block_slots;
};

// The stride is a constant, so one pointer reaches all of a slot's words.
template <std::size_t Stride>
struct StridedWords {
  PARTICLEBENCH_INLINE Bits* operator()(std::size_t column) const {
    return first + column * Stride;
  }
  Bits* first;
};

// Where one particle lies. word(i) is its address in column i.
template <class P, class Words>
struct SoaSlot {
  PARTICLEBENCH_INLINE void load(std::byte* to) const {
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < listed_words<P>; ++i) {
      PARTICLEBENCH_MEMCPY(to + columns<P>.at[i].in_struct, word(i), column_bytes(i));
    }
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < row_runs<P>.size; ++i) {
      const Run run = row_runs<P>.at[i];
      PARTICLEBENCH_MEMCPY(to + run.in_struct, row + run.in_row, run.bytes);
    }
  }

  PARTICLEBENCH_INLINE void store(const P& particle) const {
    const auto* const from = reinterpret_cast<const std::byte*>(&particle);
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < listed_words<P>; ++i) {
      Bits bits{};
      PARTICLEBENCH_MEMCPY(&bits, from + columns<P>.at[i].in_struct, column_bytes(i));
      *word(i) = bits;
    }
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < row_runs<P>.size; ++i) {
      const Run run = row_runs<P>.at[i];
      PARTICLEBENCH_MEMCPY(row + run.in_row, from + run.in_struct, run.bytes);
    }
  }

  PARTICLEBENCH_INLINE void copy_from(auto source) const {
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < listed_words<P>; ++i) *word(i) = *source.word(i);
    if (row != source.row) PARTICLEBENCH_MEMCPY(row, source.row, row_bytes<P>);
  }

  // With a copy that is put together from the columns.
  PARTICLEBENCH_INLINE void visit(auto&& function, auto... extras) const {
    Blank<P> particle;
    load(particle.bytes());
    function(static_cast<const P&>(particle.value), extras...);
  }

  // A constant for most structs, even where the loop is not unrolled.
  PARTICLEBENCH_INLINE static std::size_t column_bytes(std::size_t column) {
    return sizeof(P) % word_bytes == 0 ? word_bytes : columns<P>.at[column].bytes;
  }

  Words word;
  std::byte* row;
};

struct PageState {
  std::uint64_t dead = 0;  // a bit for each used slot whose particle has died
  // The slots that held a survivor's values when the last SIMD pass ended. An empty slot among them
  // is a copy of a live particle: each pass does the same to both, until both die together. So it
  // need not be filled again. Whatever removes a particle by other means must clear these.
  std::uint64_t slots_with_valid_data = 0;
  std::uint32_t link = 0;  // the page before this one that has dead slots
};

template <class P, class Layout>
struct SoaPage {
  using Slot = SoaSlot<P, StridedWords<Layout::word_stride>>;

  PARTICLEBENCH_INLINE Slot slot(std::size_t block, std::size_t lane) const {
    return {{words + block * Layout::template block_stride<P> + lane},
            rows + (block * block_slots + lane) * row_bytes<P>};
  }

  PARTICLEBENCH_INLINE Slot slot(std::size_t index) const {
    return slot(index / block_slots, index % block_slots);
  }

  // Block by block, which keeps the address arithmetic out of the inner loop.
  void for_each(std::uint64_t slots, auto& visit) const {
    for (std::size_t block = 0; slots != 0; ++block, slots >>= block_slots) {
      for (std::uint64_t lanes = slots & low_bits(block_slots); lanes != 0; lanes &= lanes - 1)
        slot(block, static_cast<std::size_t>(std::countr_zero(lanes))).visit(visit);
    }
  }

  // Only a pool's pages have these.
  PARTICLEBENCH_INLINE std::uint32_t* owners() const {
    return reinterpret_cast<std::uint32_t*>(rows) - page_slots;
  }

  Bits* words;
  std::byte* rows;

  // For a pass that reads ahead.
  bool is_first = false;
  const Bits* next_words = nullptr;
  std::size_t slots_after = 0;
};

}  // namespace particlebench::detail
