// Storage for the structure-of-arrays containers. Pages come from slabs and never move, so growth
// copies nothing. The first 8,192 particles lie in blocks, and the rest in columns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "particlebench/detail/soa_page.hpp"
#include "particlebench/detail/storage.hpp"

namespace particlebench::detail {

struct PageState {
  std::uint64_t dead = 0;  // a bit for each used slot whose particle has died
  std::uint32_t link = 0;  // for the container's own use
};

template <class P>
class SoaPages {
  static_assert(std::is_trivially_copyable_v<P>,
                "a structure of arrays splits a particle into bytes, so it must be trivially "
                "copyable. Use SwapVector for this type");

 public:
  SoaPages() = default;
  explicit SoaPages(std::pmr::memory_resource* memory) : pages_(memory) {}

  // Slot for slot, so that the copy goes on exactly as the original does.
  SoaPages(const SoaPages& other, std::pmr::memory_resource* memory) : SoaPages(memory) {
    reserve(other.used_);
    for (std::size_t index = 0; index < other.used_; ++index) append(other.load(index).value);
    for (std::size_t page = 0; page * page_slots < used_; ++page)
      pages_[page].state = other.pages_[page].state;
  }
  SoaPages(const SoaPages& other) : SoaPages(other, other.memory()) {}
  SoaPages(SoaPages&&) noexcept = default;

  SoaPages& operator=(const SoaPages& other) {
    if (this != &other) *this = SoaPages(other, memory());
    return *this;
  }

  SoaPages& operator=(SoaPages&& other) noexcept {
    release();
    pages_ = std::move(other.pages_);
    used_ = std::move(other.used_);
    return *this;
  }

  ~SoaPages() { release(); }

  std::pmr::memory_resource* memory() const { return pages_.get_allocator().resource; }

  // Slots in use, by the living and the dead.
  PARTICLEBENCH_INLINE std::size_t used() const { return used_; }
  void truncate(std::size_t used) { used_ = used; }

  void clear() {
    for (std::size_t page = 0; page * page_slots < used_; ++page) pages_[page].state = {};
    used_ = 0;
  }

  void reserve(std::size_t slots) {
    // Pages are linked by 32-bit numbers.
    if (slots / page_slots > UINT32_MAX) throw_or_abort(std::length_error("too many particles"));
    const std::size_t pages = (slots + page_slots - 1) / page_slots;
    while (pages_.size() < pages) grow(pages);
  }

  PARTICLEBENCH_INLINE PageState& state(std::size_t page) { return pages_[page].state; }
  std::uint64_t dead(std::size_t page) const { return pages_[page].state.dead; }

  // A bit for each living particle of a page that is in use.
  std::uint64_t live(std::size_t page) const {
    return low_bits(std::min(page_slots, used_ - page * page_slots)) & ~dead(page);
  }

  // Calls use(SoaPage), with the layout that the page has.
  PARTICLEBENCH_INLINE auto with_page(std::size_t page, auto use) const {
    const Entry& entry = pages_[page];
    if (page < block_pages) [[likely]] {
      return use(InBlocks{entry.hot, entry.cold});
    }
    return use(InColumns{entry.hot, entry.cold});
  }

  Blank<P> load(std::size_t index) const {
    Blank<P> particle;
    with_page(index / page_slots, [&](auto page) { page.slot(index % page_slots).load(particle); });
    return particle;
  }

  void store(std::size_t index, const P& particle) {
    with_page(index / page_slots,
              [&](auto page) { page.slot(index % page_slots).store(particle); });
  }

  // Straight from slot to slot, with no particle in between.
  void copy(std::size_t from, std::size_t to) {
    with_page(from / page_slots, [&](auto source) {
      with_page(to / page_slots, [&](auto target) {
        target.slot(to % page_slots).copy_from(source.slot(from % page_slots));
      });
    });
  }

  std::byte* row(std::size_t index) const {
    return pages_[index / page_slots].cold + cold_column_bytes<P> +
           index % page_slots * row_bytes<P>;
  }

  void append(const P& particle) {
    if (used_ / page_slots == pages_.size()) [[unlikely]] {
      grow(0);
    }
    store(used_++, particle);
  }

  // Calls step(SoaPage, PageState&, used slots) in order. Where the caches can keep up with an
  // unrolled loop, the count is a constant.
  PARTICLEBENCH_INLINE void for_each_page(auto step) {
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

  void for_each_live(auto& visit) const {
    for (std::size_t index = 0; index * page_slots < used_; ++index)
      with_page(index, [&](auto page) { page.for_each(live(index), visit); });
  }

  void for_each_dead(auto& visit) const {
    for (std::size_t index = 0; index * page_slots < used_; ++index)
      with_page(index, [&](auto page) { page.for_each(dead(index), visit); });
  }

 private:
  using InBlocks = SoaPage<P, BlockLayout>;
  using InColumns = SoaPage<P, ColumnLayout>;

  struct alignas(64) Line {
    std::byte bytes[64];
  };

  struct Entry {
    Bits* hot;
    std::byte* cold;
    [[no_unique_address]] PageState state;
    std::uint32_t slab_lines;  // 0 unless the page starts a slab
  };

  static constexpr std::size_t column_pages = ColumnLayout::column_slots / page_slots;
  // From here, a slab of columns adds at most half again, as the earlier slabs do.
  static constexpr std::size_t block_pages = 2 * column_pages;

  // Adds one slab, of more than the usual size if `wanted_pages` asks for it.
  [[gnu::noinline]] void grow(std::size_t wanted_pages) {
    const std::size_t have = pages_.size();
    if (have < block_pages) {
      const std::size_t total = std::min(std::max(have + have / 2 + 1, wanted_pages), block_pages);
      pages_.reserve(total);
      add_slab<BlockLayout>(total - have, (total - have) * page_slots * hot_words<P>);
    } else {
      make_room(pages_, std::max(have + column_pages, wanted_pages));
      add_slab<ColumnLayout>(column_pages, ColumnLayout::word_stride * hot_words<P>);
    }
  }

  template <class Layout>
  void add_slab(std::size_t count, std::size_t words) {
    constexpr std::size_t page_words = page_slots / block_slots * Layout::template block_stride<P>;
    constexpr std::size_t page_cold_bytes = cold_column_bytes<P> + page_slots * row_bytes<P>;
    const std::size_t lines = (words * word_bytes + count * page_cold_bytes) / sizeof(Line);
    void* const slab = ResourceAllocator<Line>(memory()).allocate(lines);
    // A SIMD pass also computes on unused lanes, where stray denormals would slow it down.
    std::memset(slab, 0, lines * sizeof(Line));
    auto* const cold = static_cast<std::byte*>(slab) + words * word_bytes;
    for (std::size_t i = 0; i < count; ++i) {
      pages_.push_back({static_cast<Bits*>(slab) + i * page_words, cold + i * page_cold_bytes,
                        PageState{}, static_cast<std::uint32_t>(i == 0 ? lines : 0)});
    }
  }

  void release() {
    for (const Entry& page : pages_) {
      if (page.slab_lines == 0) continue;
      ResourceAllocator<Line>(memory()).deallocate(reinterpret_cast<Line*>(page.hot),
                                                   page.slab_lines);
    }
    pages_.clear();
  }

  Vector<Entry> pages_;
  Count used_;
};

}  // namespace particlebench::detail
