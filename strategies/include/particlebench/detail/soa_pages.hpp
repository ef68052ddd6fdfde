// Storage for the structure-of-arrays containers. Pages come from slabs and never move, so growth
// copies nothing. The first 8,192 particles lie in blocks, and the rest in columns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <vector>

#include "particlebench/detail/soa_page.hpp"

namespace particlebench::detail {

struct PageState {
  std::uint64_t dead = 0;  // a bit for each used slot whose particle has died
  std::uint32_t link = 0;  // for the container's own use
  bool starts_slab = false;
};

template <class P>
class SoaPages {
 public:
  SoaPages() = default;
  SoaPages(const SoaPages&) = delete;
  SoaPages& operator=(const SoaPages&) = delete;

  ~SoaPages() {
    for (const Entry& page : pages_) {
      if (page.state.starts_slab) ::operator delete(page.hot, slab_alignment);
    }
  }

  // Slots in use, by the living and the dead.
  std::size_t used() const { return used_; }
  void truncate(std::size_t used) { used_ = used; }

  PageState& state(std::size_t page) { return pages_[page].state; }

  // A bit for each living particle of a page that is in use.
  std::uint64_t live(std::size_t page) const {
    return low_bits(std::min(page_slots, used_ - page * page_slots)) & ~pages_[page].state.dead;
  }

  // Calls use(SoaPage), with the layout that the page has.
  auto with_page(std::size_t page, auto use) const {
    const Entry& entry = pages_[page];
    if (page < block_pages) [[likely]] {
      return use(InBlocks{entry.hot, entry.cold});
    }
    return use(InColumns{entry.hot, entry.cold});
  }

  P load(std::size_t index) const {
    return with_page(index / page_slots, [&](auto page) { return page.load(index % page_slots); });
  }

  void store(std::size_t index, const P& particle) {
    with_page(index / page_slots, [&](auto page) { page.store(index % page_slots, particle); });
  }

  auto* payload(std::size_t index) const {
    return with_page(index / page_slots,
                     [&](auto page) { return page.payload(index % page_slots); });
  }

  void append(const P& particle) {
    if (used_ / page_slots == pages_.size()) [[unlikely]] {
      grow();
    }
    store(used_++, particle);
  }

  // Calls step(SoaPage, PageState&, used slots) in order. Where the caches can keep up with an
  // unrolled loop, the count is a constant.
  void for_each_page(auto step) {
    Entry* page = pages_.data();
    std::size_t rest = used_;
    const std::size_t whole = std::min(rest / page_slots, block_pages);
    for (Entry* const last = page + whole; page != last; ++page) {
      step(InBlocks{page->hot, page->cold}, page->state,
           std::integral_constant<std::size_t, page_slots>{});
    }
    rest -= whole * page_slots;
    if (whole < block_pages) [[likely]] {
      if (rest != 0) step(InBlocks{page->hot, page->cold}, page->state, rest);
      return;
    }
    for (; rest != 0; ++page) {
      const std::size_t count = std::min(rest, page_slots);
      step(InColumns{page->hot, page->cold}, page->state, count);
      rest -= count;
    }
  }

  void for_each_live(auto visit) const {
    for (std::size_t index = 0; index * page_slots < used_; ++index) {
      with_page(index, [&](auto page) { page.for_each(live(index), visit); });
    }
  }

 private:
  using Scalar = typename P::Scalar;
  using InBlocks = SoaPage<P, BlockLayout>;
  using InColumns = SoaPage<P, ColumnLayout>;

  struct Entry {
    Scalar* hot;
    std::byte* cold;
    PageState state;
  };

  static constexpr std::align_val_t slab_alignment{64};
  static constexpr std::size_t column_pages = ColumnLayout::column_slots / page_slots;
  // From here, a slab of columns adds at most half again, as the earlier slabs do.
  static constexpr std::size_t block_pages = 2 * column_pages;

  [[gnu::noinline]] void grow() {
    const std::size_t have = pages_.size();
    if (have < block_pages) {
      const std::size_t count = std::min(have / 2 + 1, block_pages - have);
      pages_.reserve(have + count);
      add_slab<BlockLayout>(count, count * page_slots * Field::count);
    } else {
      if (have == pages_.capacity()) pages_.reserve(2 * have);
      add_slab<ColumnLayout>(column_pages, ColumnLayout::field_stride * Field::count);
    }
  }

  template <class Layout>
  void add_slab(std::size_t count, std::size_t hot_words) {
    const std::size_t bytes = hot_words * sizeof(Scalar) + count * cold_page_bytes<P>;
    auto* const hot = static_cast<Scalar*>(::operator new(bytes, slab_alignment));
    // A SIMD pass also computes on unused lanes, where stray denormals would slow it down.
    std::memset(hot, 0, bytes);
    auto* const cold = reinterpret_cast<std::byte*>(hot + hot_words);
    for (std::size_t i = 0; i < count; ++i) {
      pages_.push_back({hot + i * (page_slots / block_slots) * Layout::block_stride,
                        cold + i * cold_page_bytes<P>,
                        {.starts_slab = i == 0}});
    }
  }

  std::vector<Entry> pages_;
  std::size_t used_ = 0;
};

}  // namespace particlebench::detail
