// Storage for the structure-of-arrays containers. Pages come from slabs, and growth copies nothing
// but the first page, which starts small. The first 12,288 particles lie in blocks, and the rest in
// columns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/soa_page.hpp"
#include "particlebench/detail/storage.hpp"

namespace particlebench::detail {

struct PageState {
  std::uint64_t dead = 0;  // a bit for each used slot whose particle has died
  std::uint32_t link = 0;  // for the container's own use
};

template <class P, bool HasOwners = false>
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
    for (std::size_t index = 0; index < other.used_; ++index) {
      append(other.load(index).value);
      if constexpr (HasOwners) owner(index) = other.owner(index);
    }
    for (std::size_t page = 0; page * page_slots < used_; ++page)
      state(page) = other.entries()[page].state;
  }
  SoaPages(const SoaPages& other) : SoaPages(other, other.memory()) {}
  SoaPages(SoaPages&& other) noexcept : SoaPages(other.memory()) { *this = std::move(other); }

  SoaPages& operator=(const SoaPages& other) {
    if (this != &other) *this = SoaPages(other, memory());
    return *this;
  }

  SoaPages& operator=(SoaPages&& other) noexcept {
    if (this == &other) return *this;
    release();
    pages_ = std::move(other.pages_);
    only_ = std::exchange(other.only_, {});
    used_ = std::move(other.used_);
    capacity_ = std::move(other.capacity_);
    return *this;
  }

  ~SoaPages() { release(); }

  std::pmr::memory_resource* memory() const { return pages_.get_allocator().resource; }

  // Slots in use, by the living and the dead.
  PARTICLEBENCH_INLINE std::size_t used() const { return used_; }
  void truncate(std::size_t used) { used_ = used; }

  void clear() {
    for (std::size_t page = 0; page * page_slots < used_; ++page) state(page) = {};
    used_ = 0;
  }

  void reserve(std::size_t slots) {
    // Pages are linked by 32-bit numbers.
    if (slots / page_slots > UINT32_MAX) throw_or_abort(std::length_error("too many particles"));
    while (capacity_ < slots) grow(slots);
  }

  PARTICLEBENCH_INLINE PageState& state(std::size_t page) { return entries()[page].state; }
  std::uint64_t dead(std::size_t page) const { return entries()[page].state.dead; }

  // A bit for each living particle of a page that is in use.
  std::uint64_t live(std::size_t page) const {
    return low_bits(std::min(page_slots, used_ - page * page_slots)) & ~dead(page);
  }

  // Calls use(SoaPage), with the layout that the page has.
  PARTICLEBENCH_INLINE auto with_page(std::size_t page, auto use) const {
    const Entry& entry = entries()[page];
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
        if constexpr (HasOwners)
          target.owners()[to % page_slots] = source.owners()[from % page_slots];
      });
    });
  }

  std::byte* row(std::size_t index) const {
    return entries()[index / page_slots].cold + cold_column_bytes<P> +
           index % page_slots * row_bytes<P>;
  }

  std::uint32_t& owner(std::size_t index) const {
    return InBlocks{nullptr, entries()[index / page_slots].cold}.owners()[index % page_slots];
  }

  // Returns its slot.
  std::size_t append(const P& particle) {
    if (used_ == capacity_) [[unlikely]] {
      grow(0);
    }
    const std::size_t index = used_++;
    store(index, particle);
    return index;
  }

  // Calls step(SoaPage, PageState&, used slots) in order. Where the caches can keep up with an
  // unrolled loop, the count is a constant.
  PARTICLEBENCH_INLINE void for_each_page(auto step) {
    Entry* const first = entries();
    Entry* page = first;
    std::size_t rest = used_;
    const std::size_t whole = std::min(rest / page_slots, block_pages);
    for (Entry* const last = page + whole; page != last; ++page) {
      rest -= page_slots;
      step(InBlocks{page->hot, page->cold, page == first, page[rest != 0].hot,
                    worth_reading(page, rest)},
           page->state, std::integral_constant<std::size_t, page_slots>{});
    }
    if (whole < block_pages) [[likely]] {
      if (rest != 0) step(InBlocks{page->hot, page->cold, whole == 0}, page->state, rest);
      return;
    }
    for (; rest != 0; ++page) {
      const std::size_t count = std::min(rest, page_slots);
      rest -= count;
      step(InColumns{page->hot, page->cold, false, page[rest != 0].hot, worth_reading(page, rest)},
           page->state, count);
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
    Bits* hot = nullptr;
    std::byte* cold = nullptr;
    PARTICLEBENCH_NO_UNIQUE_ADDRESS PageState state;
    std::uint32_t slab_lines = 0;  // 0 unless the page starts a slab
  };

  static constexpr std::size_t column_pages = ColumnLayout::column_slots / page_slots;
  // From here, a slab of columns keeps the memory within half again of the particles' own.
  static constexpr std::size_t block_pages = (HasOwners ? 4 : 3) * column_pages;
  static constexpr std::size_t owner_bytes = HasOwners ? page_slots * sizeof(std::uint32_t) : 0;

  // A container of one page needs no table, which saves it an allocation and a cache miss.
  PARTICLEBENCH_INLINE Entry* entries() {
    return pages_.data() == nullptr ? &only_ : pages_.data();
  }
  PARTICLEBENCH_INLINE const Entry* entries() const {
    return pages_.data() == nullptr ? &only_ : pages_.data();
  }

  // Within a slab the hardware reads ahead nearly as well, and costs a warm pass nothing. A pool is
  // rarely warm.
  PARTICLEBENCH_INLINE static std::size_t worth_reading(const Entry* page,
                                                        std::size_t slots_after) {
    return HasOwners || page[slots_after != 0].slab_lines != 0 ? slots_after : 0;
  }

  // Adds one slab, of more than the usual size if `wanted_slots` asks for it.
  PARTICLEBENCH_NOINLINE void grow(std::size_t wanted_slots) {
    if (capacity_ < page_slots) {
      const std::size_t blocks =
          (std::max(wanted_slots, 2 * capacity_) + block_slots - 1) / block_slots;
      return widen_only_page(std::clamp(blocks * block_slots, block_slots, page_slots));
    }
    const std::size_t have = capacity_ / page_slots;
    const std::size_t wanted = (wanted_slots + page_slots - 1) / page_slots;
    if (have < block_pages) {
      // From four pages on, the memory stays within half again of the particles' own.
      const std::size_t more = have < 4 ? have : HasOwners ? have / 4 : have * 2 / 5;
      const std::size_t total = std::min(std::max(have + more, wanted), block_pages);
      make_room(pages_, std::max<std::size_t>(total, 7));
      if (pages_.empty()) pages_.push_back(std::exchange(only_, {}));
      add_slab<BlockLayout>(total - have, (total - have) * page_slots * hot_words<P>);
    } else {
      make_room(pages_, std::max(have + column_pages, wanted));
      add_slab<ColumnLayout>(column_pages, ColumnLayout::word_stride * hot_words<P>);
    }
  }

  static constexpr std::size_t cold_bytes(std::size_t slots) {
    return owner_bytes + cold_column_bytes<P> + slots * row_bytes<P>;
  }

  // Returns the entry of its first page.
  Entry allocate_slab(std::size_t words, std::size_t other_bytes) {
    const std::size_t lines = (words * word_bytes + other_bytes + sizeof(Line) - 1) / sizeof(Line);
    void* const slab = ResourceAllocator<Line>(memory()).allocate(lines);
    // A SIMD pass also computes on unused lanes, where stray denormals would slow it down.
    std::memset(slab, 0, lines * sizeof(Line));
    return {static_cast<Bits*>(slab),
            static_cast<std::byte*>(slab) + words * word_bytes + owner_bytes, PageState{},
            static_cast<std::uint32_t>(lines)};
  }

  void free_slab(const Entry& page) {
    if (page.slab_lines != 0)
      ResourceAllocator<Line>(memory()).deallocate(reinterpret_cast<Line*>(page.hot),
                                                   page.slab_lines);
  }

  void widen_only_page(std::size_t slots) {
    Entry wider = allocate_slab(slots * hot_words<P>, cold_bytes(slots));
    if (capacity_ != 0) {
      std::memcpy(wider.hot, only_.hot, capacity_ * hot_words<P> * word_bytes);
      std::memcpy(wider.cold - owner_bytes, only_.cold - owner_bytes, cold_bytes(capacity_));
      wider.state = only_.state;
    }
    free_slab(std::exchange(only_, wider));
    capacity_ = slots;
  }

  template <class Layout>
  void add_slab(std::size_t count, std::size_t words) {
    constexpr std::size_t page_words = page_slots / block_slots * Layout::template block_stride<P>;
    const Entry first = allocate_slab(words, count * cold_bytes(page_slots));
    pages_.push_back(first);
    for (std::size_t i = 1; i < count; ++i)
      pages_.push_back({first.hot + i * page_words, first.cold + i * cold_bytes(page_slots), {}});
    capacity_ += count * page_slots;
  }

  void release() {
    free_slab(only_);
    for (const Entry& page : pages_) free_slab(page);
  }

  Entry only_;
  Count used_;
  Count capacity_;
  Vector<Entry> pages_;  // unallocated while there is only one
};

}  // namespace particlebench::detail
