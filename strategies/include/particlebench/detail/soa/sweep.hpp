// Runs a pass over a container's pages. The containers differ in what they do with the dead
// afterwards, so all of them share this code, which is most of what a kernel costs to compile.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "particlebench/detail/base/callbacks.hpp"
#include "particlebench/detail/base/one_at_a_time.hpp"
#include "particlebench/detail/soa/page.hpp"

namespace particlebench::detail {

struct PageEntry {
  Bits* words = nullptr;
  std::byte* rows = nullptr;
  PageState state;
  std::size_t slab_lines = 0;  // 0 unless the page starts a slab
};

// Pages that follow each other.
struct PageRun {
  PageEntry* first;
  std::size_t slots;
};

// GCC turns ?: into a branch here, and deaths are random.
PARTICLEBENCH_INLINE std::uint32_t pick(bool condition, std::uint32_t yes, std::uint32_t no) {
  return no ^ ((yes ^ no) & (0U - static_cast<std::uint32_t>(condition)));
}

// The dead slots of a run of pages.
struct Holes {
  PARTICLEBENCH_INLINE void add(PageState& state, std::uint32_t page) {
    state.link = last_page;
    last_page = pick(state.dead != 0, page, last_page);
    count += static_cast<std::size_t>(std::popcount(state.dead));
  }

  std::size_t count = 0;
  std::uint32_t last_page = 0;  // that has any; each links to the one before
};

// Pass::run(page, count, state, kernel, write) returns the bits of those that died.
template <class Pass, class P, class Kernel, class Writer, class Report>
PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE Holes sweep_pages(const PageRun pages, Kernel kernel,
                                                               Writer& writer, Report& report) {
  Writer write = writer;  // a copy can stay in registers
  Holes holes;
  std::uint32_t index = 0;
  std::size_t rest = pages.slots;
  const auto step = [&](SoaPage<P> page, auto count) PARTICLEBENCH_INLINE_LAMBDA {
    PageState& state = pages.first[index].state;
    const std::uint64_t died = Pass::run(page, count, state, kernel, write);
    if constexpr (Reports<Report>) page.for_each(died, report);
    state.dead |= died;
    holes.add(state, index++);
  };
  if constexpr (Pass::template unrolls<P, Kernel, Writer>) {
    const PageEntry* page = pages.first;
    for (; rest >= page_slots; ++page, rest -= page_slots)
      step({page->words, page->rows}, std::integral_constant<std::size_t, page_slots>{});
    if (rest != 0) step({page->words, page->rows}, rest);
  } else {
    // As touch_pages, since one of these pages is about one of the processor's.
    for (std::size_t page = 2; page * page_slots < rest && page < most_pages_to_touch; ++page)
      prefetch<true>(pages.first[page].words);
    if constexpr (Draws<Writer>) write.touch_pages(rest);
    for (const PageEntry* page = pages.first; rest != 0; ++page) {
      const std::size_t count = std::min(rest, page_slots);
      rest -= count;
      step({page->words, page->rows, index == 0, page[rest != 0].words, rest}, count);
    }
  }
  if constexpr (Draws<Writer>) writer.next = write.next;
  return holes;
}

// A call would cost a light kernel on one page a third of its time.
template <class Pass, class P, class Kernel, class Writer, class Report>
PARTICLEBENCH_INLINE Holes sweep(const PageRun pages, Kernel& kernel, Writer& write,
                                 Report& report) {
  if constexpr (Pass::template unrolls<P, Kernel, Writer> && !Reports<Report>) {
    if (const std::size_t count = pages.slots; count - 1 < page_slots) {
      PageState& state = pages.first->state;
      const SoaPage<P> page{pages.first->words, pages.first->rows};
      const std::uint64_t dead = state.dead;
      state.dead = dead | Pass::run(page, count, state, kernel, write);
      return {static_cast<std::size_t>(std::popcount(state.dead))};
    }
  }
  return sweep_pages<Pass, P>(pages, kernel, write, report);
}

// A pass over a page of a structure of arrays, one particle at a time.
template <class P, class Words, class Kernel, class Writer>
PARTICLEBENCH_INLINE bool update_slot(SoaSlot<P, Words> slot, Kernel& kernel, Writer& write) {
  if constexpr (SoaSlot<P, Words>::is_whole) {
    if (!kernel(slot.whole())) return false;
    write(static_cast<const P&>(slot.whole()));
    return true;
  } else {
    Blank<P> particle;
    slot.load(particle.bytes());
    const bool lives = static_cast<bool>(kernel(particle.value));
    slot.store(particle.value);
    if (lives) write(static_cast<const P&>(particle.value));
    return lives;
  }
}

struct ScalarPass : AlwaysPlain {
  using Pass = ScalarPass;
  template <class P, class Kernel, class Writer>
  static constexpr bool unrolls = !Draws<Writer>;

  template <class P>
  PARTICLEBENCH_INLINE static std::uint64_t run(const SoaPage<P> page, std::size_t count,
                                                PageState& state, auto& kernel, auto& write) {
    const std::uint64_t holes = state.dead;
    state.slots_with_valid_data = 0;
    std::uint64_t died = 0;
    for (std::size_t first = 0; first < count; first += block_slots) {
      const std::size_t lanes = std::min(block_slots, count - first);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        if (holes != 0 && (holes >> (first + lane) & 1) != 0) continue;
        if (!update_slot(page.slot(first / block_slots, lane), kernel, write)) [[unlikely]] {
          died |= std::uint64_t{1} << (first + lane);
        }
      }
    }
    return died;
  }

  static void draw(auto page, std::uint64_t live, auto& write) { page.for_each(live, write); }
};

}  // namespace particlebench::detail
