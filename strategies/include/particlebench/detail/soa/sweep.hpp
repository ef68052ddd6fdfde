// Runs a pass over a container's pages. The containers differ in what they do with the dead
// afterwards, so all of them share this code, which is most of what a kernel costs to compile.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "particlebench/detail/base/callbacks.hpp"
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

}  // namespace particlebench::detail
