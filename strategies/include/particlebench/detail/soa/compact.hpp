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

// Survivors gather here until they fill a page, because a squeezed pack may straddle two blocks.
// It serves `Words` columns from `First`.
template <std::size_t First, std::size_t Words, std::size_t Slots>
class Survivors {
 public:
  std::size_t count() const { return count_; }

  void take(auto page, std::uint64_t live) {
    std::size_t count = count_;
    for (std::size_t first = 0; first < Slots; first += permute_lanes) {
      const std::uint64_t bits = live >> first & low_bits(permute_lanes);
      const auto slot = page.slot(first);
      PARTICLEBENCH_UNROLL
      for (std::size_t word = 0; word < Words; ++word) {
        permute(slot.word(First + word), kept_lanes.at[bits].at, &columns_[word][count]);
      }
      count += static_cast<std::size_t>(std::popcount(bits));
    }
    count_ = count;
  }

  // Hands over a page of them, or all if there are fewer.
  void fill(auto page) {
    for (std::size_t word = 0; word < Words; ++word) {
      PARTICLEBENCH_UNROLL
      for (std::size_t first = 0; first < Slots; first += pack_lanes) {
        const auto slot = page.slot(first);
        float* const gathered = &columns_[word][first];
        PARTICLEBENCH_COPY_REGISTER(slot.word(First + word), gathered);
        PARTICLEBENCH_COPY_REGISTER(gathered, gathered + Slots);
      }
    }
    count_ -= std::min(count_, Slots);
  }

 private:
  alignas(64) float columns_[Words][2 * Slots]{};
  std::size_t count_ = 0;
};

// A few columns at a time, which bounds the stack for a wide particle.
template <class P, std::size_t Slots, std::size_t First = 0>
void compact_columns(const auto& pages) {
  if constexpr (First < listed_words<P>) {
    constexpr std::size_t words = std::min<std::size_t>(listed_words<P> - First, 32);
    {
      Survivors<First, words, Slots> survivors;
      std::size_t filled = 0;
      const auto fill_next = [&] {
        pages.with_page(filled++, [&](auto page) { survivors.fill(page); });
      };
      for (std::size_t index = 0; index * Slots < pages.used(); ++index) {
        pages.with_page(index, [&](auto page) { survivors.take(page, pages.live(index)); });
        if (survivors.count() >= Slots) fill_next();
      }
      if (survivors.count() != 0) fill_next();
    }
    compact_columns<P, Slots, First + words>(pages);
  }
}

// For pages that all have room for `Slots`. Returns how many particles they have.
template <class P, std::size_t Slots>
std::size_t compact_pages(const auto& pages) {
  compact_columns<P, Slots>(pages);
  std::size_t kept = 0;
  for (std::size_t index = 0; index * Slots < pages.used(); ++index) {
    const std::uint64_t live = pages.live(index);
    if constexpr (row_bytes<P> == 0) {
      kept += static_cast<std::size_t>(std::popcount(live));
    } else {
      for (std::uint64_t rest = live; rest != 0; rest &= rest - 1, ++kept) {
        const std::size_t from = index * Slots + static_cast<std::size_t>(std::countr_zero(rest));
        if (from != kept) PARTICLEBENCH_MEMCPY(pages.row(kept), pages.row(from), row_bytes<P>);
      }
    }
  }
  return kept;
}

template <class P>
PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void compact_in_order(SoaPages<P>& pages) {
  if (pages.used() >= page_slots) return pages.truncate(compact_pages<P, page_slots>(pages));
  // A lone page may be too short to be worked on whole.
  std::size_t kept = 0;
  for (std::uint64_t rest = pages.live(0); rest != 0; rest &= rest - 1)
    pages.copy(static_cast<std::size_t>(std::countr_zero(rest)), kept++);
  pages.truncate(kept);
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
