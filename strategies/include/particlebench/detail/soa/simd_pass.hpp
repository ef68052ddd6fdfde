// Takes the SIMD pass over a page of a structure of arrays. Left out on purpose:
// - prefetching the hole that the next birth takes, which gains nothing at 100,000 live;
// - writing a part-dead pack's vertices with no branches, which is slower than drawing it at once;
// - streaming stores for the vertices, which are slower with cold caches too;
// - queueing newborns until the pass reaches their slots, which helps only beyond the last cache;
// - reversing the pass each frame, which helps only if nothing else runs between frames.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "particlebench/detail/lanes/pass.hpp"
#include "particlebench/detail/soa/sweep.hpp"

namespace particlebench::detail {

inline namespace PARTICLEBENCH_TARGET {

// The pack that starts at a slot.
template <class P>
struct ColumnSource : SoaSlot<P> {
  PARTICLEBENCH_INLINE static void load() {}
  PARTICLEBENCH_INLINE static void store() {}

  template <std::size_t N>
  PARTICLEBENCH_INLINE Bits* at() const {
    constexpr std::size_t offset = column_of<P>(N) * block_slots;
    return this->word.first + offset;
  }

  PARTICLEBENCH_INLINE SoaSlot<P> slot(std::size_t lane) const {
    return {{this->word.first + lane}, this->row + lane * row_bytes<P>};
  }

  void visit(std::uint64_t lanes, auto&& function) const {
    for (; lanes != 0; lanes &= lanes - 1)
      slot(static_cast<std::size_t>(std::countr_zero(lanes))).visit(function);
  }

  // Makes these lanes copies of the donor.
  PARTICLEBENCH_INLINE void fill(std::uint64_t lanes, const SoaSlot<P>& donor) const {
    const Conditions kept = lanes_of_bits(~lanes);
    PARTICLEBENCH_UNROLL_BY(16)
    for (std::size_t i = 0; i < listed_words<P>; ++i)
      fill_lanes(this->word(i), kept, donor.word(i));
  }
};

// The hardware sees a block's words as many short streams, and starts each too late. So a pass
// reads ahead, unless the particle is so wide that it is unlikely to use most of the listed fields.
template <class P>
inline constexpr bool worth_reading_whole = listed_words<P> <= 32;

// The share of `Slots` particles from a slot on, so that the requests can come evenly.
template <class P, std::size_t Slots>
PARTICLEBENCH_INLINE void read_share(const Bits* page, std::size_t slot) {
  constexpr std::size_t lines = (listed_words<P> * Slots + block_slots - 1) / block_slots;
  PARTICLEBENCH_UNROLL
  for (std::size_t line = 0; line < lines; ++line)
    prefetch(page, slot * listed_words<P> * word_bytes + line * 64);
}

struct SimdPass : InPacksOrPlain {
  // Only a short pass gains by being unrolled. A long one would crowd the instruction cache. A
  // short one does not read ahead either, which would add half to its time when the caches are
  // warm.
  template <class P, class Kernel, class Writer>
  static constexpr bool unrolls =
      KernelTakesPacks<P, Kernel> && !Draws<Writer> && listed_words<P> <= 12;

  // The slots that a pass over `count` of them works on.
  template <class P, class Kernel, class Writer>
  PARTICLEBENCH_INLINE static std::uint64_t computed(std::size_t count) {
    return low_bits(((count - 1) | ((unrolls<P, Kernel, Writer> ? block_slots : pack_lanes) - 1)) +
                    1);
  }

  // Updates and draws the living among the first `count` slots, and returns those that died.
  template <class P, class Kernel, class Writer>
  PARTICLEBENCH_INLINE static std::uint64_t run(const SoaPage<P> page, auto count, PageState& state,
                                                Kernel& kernel, Writer& write) {
    if constexpr (KernelTakesPacks<P, Kernel>) {
      const std::uint64_t live = low_bits(count) & ~state.dead;
      const std::uint64_t stale =
          computed<P, Kernel, Writer>(count) & ~(live | state.slots_with_valid_data);
      if constexpr (worth_reading_whole<P> && !unrolls<P, Kernel, Writer>) {
        // All at once, so that a small container waits for memory only once.
        for (std::size_t first = 0; page.is_first && first < count; first += block_slots)
          read_share<P, block_slots>(page.words, first);
      }
      if (stale != 0) [[unlikely]] {
        if (live == 0) return 0;
        fill<P>(page.words, page.rows, stale, live);
      }
      std::uint64_t survivors = 0;
      if constexpr (unrolls<P, Kernel, Writer>) {
        for (std::size_t block = 0; block * block_slots < count; ++block) {
          std::uint64_t in_block = 0;
          PARTICLEBENCH_UNROLL
          for (std::size_t lane = 0; lane < block_slots; lane += pack_lanes) {
            const std::uint64_t lanes = live >> (block * block_slots + lane) & all_lanes;
            in_block |=
                advance_pack<P>(ColumnSource<P>{page.slot(block, lane)}, lanes, kernel, write)
                << lane;
          }
          survivors |= in_block << block * block_slots;
        }
      } else {
        for (std::size_t first = 0; first < count; first += pack_lanes) {
          if (worth_reading_whole<P> && first < page.slots_after)
            read_share<P, pack_lanes>(page.next_words, first);
          if constexpr (Draws<Writer>) write.template read_ahead<pack_lanes>();
          survivors |= advance_pack<P>(ColumnSource<P>{page.slot(first)}, live >> first & all_lanes,
                                       kernel, write)
                       << first;
        }
      }
      state.slots_with_valid_data = survivors;
      return live & ~survivors;
    } else {
      if (worth_reading_whole<P> && page.slots_after != 0)
        read_share<P, block_slots>(page.next_words, 0);
      if constexpr (Draws<Writer>) write.template read_ahead<block_slots>();
      return ScalarPass::run(page, count, state, kernel, write);
    }
  }

  template <class P>
  PARTICLEBENCH_INLINE static void draw(const SoaPage<P> page, std::uint64_t live, auto& write,
                                        std::uint64_t valid_slots = 0) {
    for (std::size_t first = 0; live != 0; first += pack_lanes, live >>= pack_lanes) {
      if (worth_reading_whole<P> && first < page.slots_after)
        read_share<P, pack_lanes>(page.next_words, first);
      write.template read_ahead<pack_lanes>();
      draw_pack<P>(ColumnSource<P>{page.slot(first)}, live & all_lanes, write,
                   valid_slots >> first & all_lanes);
    }
  }

 private:
  // The last of the living is usually the youngest, so its copies last longest. Every kernel shares
  // this code, which is no faster inline.
  template <class P>
  PARTICLEBENCH_NOINLINE static void fill(Bits* words, std::byte* rows, std::uint64_t stale,
                                          std::uint64_t live) {
    assert(live != 0);
    const SoaPage<P> page{words, rows};
    const auto donor = page.slot(static_cast<std::size_t>(63 - std::countl_zero(live)));
    do {
      const auto first = static_cast<std::size_t>(std::countr_zero(stale)) & ~(pack_lanes - 1);
      ColumnSource<P>{page.slot(first)}.fill(stale >> first & all_lanes, donor);
      stale &= ~(all_lanes << first);
    } while (stale != 0);
  }
};

}  // namespace PARTICLEBENCH_TARGET

struct InSimd {
  using Pass = SimdPass;
};

}  // namespace particlebench::detail
