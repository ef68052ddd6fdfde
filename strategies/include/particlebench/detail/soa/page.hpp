// A page of a structure of arrays: 64 particles, so that one machine word says which are dead. Each
// listed word has a column. The other bytes lie apart in rows, where a SIMD pass never loads them.
// None of this depends on the SIMD target, so files built for different CPUs can share a container.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "particlebench/detail/fields/words.hpp"

namespace particlebench::detail {

inline constexpr std::size_t block_slots = 16;  // a cache line of one word
inline constexpr std::size_t page_slots = 64;

// A block has all the words of 16 particles, so one pointer reaches all of a slot's. A long column
// for each word is faster only for a light kernel on about a million particles.
struct BlockWords {
  PARTICLEBENCH_INLINE Bits* operator()(std::size_t column) const {
    return first + column * block_slots;
  }
  Bits* first;
};

// Where one particle lies. word(i) is its address in column i.
template <class P, class Words = BlockWords>
struct SoaSlot {
  // With no listed field, the row is the particle, and nothing need be put together.
  static constexpr bool is_whole = listed_words<P> == 0 && alignof(P) <= alignof(std::max_align_t);

  PARTICLEBENCH_INLINE P& whole() const { return *std::launder(reinterpret_cast<P*>(row)); }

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

  PARTICLEBENCH_INLINE void visit(auto&& function, auto... extras) const {
    if constexpr (is_whole) {
      function(static_cast<const P&>(whole()), extras...);
    } else {
      Blank<P> particle;
      load(particle.bytes());
      function(static_cast<const P&>(particle.value), extras...);
    }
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

template <class P>
struct SoaPage {
  PARTICLEBENCH_INLINE SoaSlot<P> slot(std::size_t block, std::size_t lane) const {
    return {{words + block * listed_words<P> * block_slots + lane},
            rows + (block * block_slots + lane) * row_bytes<P>};
  }

  PARTICLEBENCH_INLINE SoaSlot<P> slot(std::size_t index) const {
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
