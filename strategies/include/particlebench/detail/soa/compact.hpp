// Closes the gaps in a structure of arrays and keeps its order, a SIMD pack at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/lanes/target.hpp"
#include "particlebench/detail/soa/pages.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

// For each mask, the lanes that it keeps. Highway 1.0's Compress is many times slower under GCC.
inline constexpr auto kept_lanes = [] {
  Table<Table<std::int32_t, permute_lanes>, std::size_t{1} << permute_lanes> table{};
  for (std::size_t mask = 0; mask < table.size; ++mask) {
    std::size_t kept = 0;
    for (std::size_t rest = mask; rest != 0; rest &= rest - 1)
      table.at[mask].at[kept++] = std::countr_zero(rest);
  }
  return table;
}();

// Survivors gather here until there are 64, because a squeezed pack may straddle two blocks. It
// serves `Words` columns from `First`, in pages of `Slots`.
template <std::size_t First, std::size_t Words, std::size_t Slots>
struct Survivors {
  void take(auto page, std::uint64_t live) {
    for (std::size_t first = 0; first < Slots; first += permute_lanes) {
      const std::uint64_t bits = live >> first & low_bits(permute_lanes);
      const auto slot = page.slot(first);
      const std::size_t at = count;
      PARTICLEBENCH_UNROLL
      for (std::size_t word = 0; word < Words; ++word)
        permute(slot.word(First + word), kept_lanes.at[bits].at, &columns[word][at]);
      count = at + static_cast<std::size_t>(std::popcount(bits));
    }
  }

  // Hands over 64 of them, or all if there are fewer.
  void fill(auto& to) {
    for (std::size_t done = 0; done < std::min(count, page_slots); done += Slots, to.advance()) {
      const auto page = to.page();
      for (std::size_t word = 0; word < Words; ++word) {
        PARTICLEBENCH_UNROLL
        for (std::size_t first = 0; first < Slots; first += pack_lanes)
          PARTICLEBENCH_COPY_REGISTER(page.slot(first).word(First + word),
                                      &columns[word][done + first]);
      }
    }
    count -= std::min(count, page_slots);
    for (std::size_t word = 0; count != 0 && word < Words; ++word) {
      PARTICLEBENCH_UNROLL
      for (std::size_t first = 0; first < Slots; first += pack_lanes)
        PARTICLEBENCH_COPY_REGISTER(&columns[word][first], &columns[word][page_slots + first]);
    }
  }

  alignas(64) float columns[Words][page_slots + Slots]{};
  std::size_t count = 0;
};

// A few columns at a time, which bounds the stack for a wide particle.
template <class P, std::size_t Slots, std::size_t First = 0>
void compact_columns(const auto start) {
  if constexpr (First < listed_words<P>) {
    constexpr std::size_t words = std::min<std::size_t>(listed_words<P> - First, 32);
    {
      Survivors<First, words, Slots> survivors;
      auto to = start;
      for (auto from = start; !from.at_end(); from.advance()) {
        survivors.take(from.page(), from.live());
        if (survivors.count >= page_slots) survivors.fill(to);
      }
      survivors.fill(to);
    }
    compact_columns<P, Slots, First + words>(start);
  }
}

// Takes a cursor over pages that all have room for `Slots`. Returns how many particles they have.
template <class P, std::size_t Slots>
std::size_t compact_pages(const auto start) {
  compact_columns<P, Slots>(start);
  std::size_t kept = 0;
  for (auto from = start, to = start; !from.at_end(); from.advance()) {
    if constexpr (row_bytes<P> == 0) {
      kept += static_cast<std::size_t>(std::popcount(from.live()));
    } else {
      for (std::uint64_t rest = from.live(); rest != 0; rest &= rest - 1) {
        std::byte* const hole = to.page().slot(kept % Slots).row;
        std::byte* const row =
            from.page().slot(static_cast<std::size_t>(std::countr_zero(rest))).row;
        if (row != hole) PARTICLEBENCH_MEMCPY(hole, row, row_bytes<P>);
        if (++kept % Slots == 0) to.advance();
      }
    }
  }
  return kept;
}

template <class P>
PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void compact_in_order(SoaPages<P>& pages) {
  struct Cursor {
    bool at_end() const { return nth == pages->pages(); }
    void advance() { ++nth; }
    SoaPage<P> page() const { return pages->page(nth); }
    std::uint64_t live() const { return pages->live(nth); }

    const SoaPages<P>* pages;
    std::size_t nth;
  };
  if (pages.used() >= page_slots)
    return pages.truncate(compact_pages<P, page_slots>(Cursor{&pages, 0}));
  // A lone page may be too short to be worked on whole.
  std::size_t kept = 0;
  for (std::uint64_t rest = pages.live(0); rest != 0; rest &= rest - 1)
    pages.copy(static_cast<std::size_t>(std::countr_zero(rest)), kept++);
  pages.truncate(kept);
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
