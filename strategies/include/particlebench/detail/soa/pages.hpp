// Storage for the structure-of-arrays containers. Pages come from large allocations, the slabs, and
// growth copies nothing but the first page, which starts with room for 16.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "particlebench/detail/base/storage.hpp"
#include "particlebench/detail/soa/sweep.hpp"

namespace particlebench::detail {

template <class P, bool HasOwners = false>
class SoaPages {
  static_assert(std::is_trivially_copyable_v<P>,
                "a structure of arrays splits a particle into bytes, so it must be trivially "
                "copyable. Make its members' copy constructors `= default`, or use in_place.hpp");

 public:
  SoaPages() = default;
  explicit SoaPages(std::pmr::memory_resource* memory) : pages_(memory) {}

  // Slot for slot, so that the copy goes on exactly as the original does.
  SoaPages(const SoaPages& other, std::pmr::memory_resource* memory) : SoaPages(memory) {
    reserve(other.used_);
    for (std::size_t index = 0; index < other.used_; ++index) {
      other.slot(index).visit([this](const P& particle) { append(particle); });
      if constexpr (HasOwners) owner(index) = other.owner(index);
    }
    for (std::size_t page = 0; page * page_slots < used_; ++page)
      state(page) = {.dead = other.dead(page), .link = other.entries()[page].state.link};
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

  PARTICLEBENCH_INLINE void read_ahead() const {
    const std::size_t slots = std::min(used() + block_slots - 1, page_slots) & ~(block_slots - 1);
    read_start(entries()->words, slots * listed_words<P> * word_bytes);
  }

  // The slots that stay must all be live.
  void truncate(std::size_t used) {
    for (std::size_t page = 0; page * page_slots < used_; ++page) state(page) = {};
    used_ = used;
  }

  // The caller fills the new slots, the first of which this returns.
  std::size_t extend_to(std::size_t used) {
    assert(used >= used_ && used <= capacity_);
    return std::exchange(static_cast<std::size_t&>(used_), used);
  }

  // For a slot whose particle has been copied elsewhere, or has died. No pass visits an empty page,
  // so the copies in it would fall behind.
  void drop_last() {
    if (--used_ % page_slots == 0) state(used_ / page_slots).slots_with_valid_data = 0;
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

  PARTICLEBENCH_INLINE SoaPage<P> page(std::size_t nth) const {
    return {entries()[nth].words, entries()[nth].rows};
  }

  PARTICLEBENCH_INLINE SoaSlot<P> slot(std::size_t index) const {
    return page(index / page_slots).slot(index % page_slots);
  }

  std::uint32_t& owner(std::size_t index) const {
    return page(index / page_slots).owners()[index % page_slots];
  }

  // Straight from slot to slot, with no particle in between.
  void copy(std::size_t from, std::size_t to) {
    slot(to).copy_from(slot(from));
    if constexpr (HasOwners) owner(to) = owner(from);
  }

  // Returns its slot.
  std::size_t append(const P& particle) {
    if (used_ == capacity_) [[unlikely]] {
      grow(0);
    }
    const std::size_t index = used_++;
    slot(index).store(particle);
    return index;
  }

  // At most `slots` of them, from the start of a page.
  PARTICLEBENCH_INLINE PageRun run(std::size_t page = 0, std::size_t slots = SIZE_MAX) {
    return {entries() + page, std::min(slots, used_ - page * page_slots)};
  }

  template <class Pass>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void draw(auto& writer, std::size_t first = 0,
                                                         std::size_t count = SIZE_MAX) const {
    auto write = writer;  // a copy can stay in registers
    for (std::size_t index = first; index - first < count && index < pages(); ++index)
      Pass::draw(page(index), live(index), write);
    writer.next = write.next;
  }

  std::size_t pages() const { return (used_ + page_slots - 1) / page_slots; }

  void for_each_live(auto& visit) const {
    for (std::size_t nth = 0; nth < pages(); ++nth) page(nth).for_each(live(nth), visit);
  }

  void for_each_dead(auto& visit) const {
    for (std::size_t nth = 0; nth < pages(); ++nth) page(nth).for_each(dead(nth), visit);
  }

 private:
  static constexpr std::size_t owner_bytes = HasOwners ? page_slots * sizeof(std::uint32_t) : 0;

  // A container of one page needs no table, which saves it an allocation and a cache miss.
  PARTICLEBENCH_INLINE PageEntry* entries() {
    return pages_.data() == nullptr ? &only_ : pages_.data();
  }
  PARTICLEBENCH_INLINE const PageEntry* entries() const {
    return pages_.data() == nullptr ? &only_ : pages_.data();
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
    // From four pages on, the memory stays within half again of the particles' own. A slab is
    // zeroed, so a limit on its size keeps that frame short.
    const std::size_t usual = have < 4 ? have : HasOwners ? have / 4 : have * 2 / 5;
    const std::size_t more = std::max(have + std::min<std::size_t>(usual, 64), wanted) - have;
    constexpr std::size_t page_words = page_slots * listed_words<P>;
    make_room(pages_, std::max<std::size_t>(have + more, 7));
    if (pages_.empty()) pages_.push_back(std::exchange(only_, {}));
    const PageEntry first = allocate_slab(more * page_words, more * other_bytes_for(page_slots));
    pages_.push_back(first);
    for (std::size_t i = 1; i < more; ++i)
      pages_.push_back(
          {first.words + i * page_words, first.rows + i * other_bytes_for(page_slots), {}});
    capacity_ += more * page_slots;
  }

  static constexpr std::size_t other_bytes_for(std::size_t slots) {
    return owner_bytes + slots * row_bytes<P>;
  }

  // Returns the entry of its first page.
  PageEntry allocate_slab(std::size_t words, std::size_t other_bytes) {
    const std::size_t lines =
        (words * word_bytes + other_bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine);
    void* const slab = ResourceAllocator<CacheLine>(memory()).allocate(lines);
    // A SIMD pass loads the unused lanes before it fills them.
    std::memset(slab, 0, lines * sizeof(CacheLine));
    return {static_cast<Bits*>(slab),
            static_cast<std::byte*>(slab) + words * word_bytes + owner_bytes, PageState{}, lines};
  }

  void free_slab(const PageEntry& page) {
    if (page.slab_lines != 0)
      ResourceAllocator<CacheLine>(memory()).deallocate(reinterpret_cast<CacheLine*>(page.words),
                                                        page.slab_lines);
  }

  void widen_only_page(std::size_t slots) {
    PageEntry wider = allocate_slab(slots * listed_words<P>, other_bytes_for(slots));
    if (capacity_ != 0) {
      std::memcpy(wider.words, only_.words, capacity_ * listed_words<P> * word_bytes);
      std::memcpy(wider.rows - owner_bytes, only_.rows - owner_bytes, other_bytes_for(capacity_));
      wider.state = only_.state;
    }
    free_slab(std::exchange(only_, wider));
    capacity_ = slots;
  }

  void release() {
    free_slab(only_);
    for (const PageEntry& page : pages_) free_slab(page);
  }

  PageEntry only_;
  Count used_;
  Count capacity_;
  Vector<PageEntry> pages_;  // unallocated while there is only one
};

// The bookkeeping that the unordered structures of arrays share. A pass only notes the dead, with
// no branch. The next frame's newborns go straight into those holes, and the last particle fills
// the holes that are left, so a steady effect moves almost nothing.
template <class P, bool HasOwners = false>
class DensePages : public SoaPages<P, HasOwners> {
 public:
  using SoaPages<P, HasOwners>::SoaPages;
  static constexpr bool keeps_order = false;

  std::size_t size() const { return this->used() - holes_; }

  void clear() {
    this->truncate(0);
    holes_ = 0;
  }

  // Returns its slot.
  PARTICLEBENCH_INLINE std::size_t place(const P& particle) {
    if (holes_ == 0) return this->append(particle);
    const std::size_t slot = take_last_hole();
    this->slot(slot).store(particle);
    return slot;
  }

  // Afterwards, every hole is a death of this frame.
  template <class Pass, class Report = IgnoreDeaths>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write,
                                    [[maybe_unused]] Report&& report = {}) {
    if (holes_ != 0) close_holes();
    IgnoreDeaths later;
    set_holes(sweep<Pass, P>(this->run(), kernel, write, later));
    if constexpr (Reports<std::remove_reference_t<Report>>) this->for_each_dead(report);
  }

  // find(page number) gives the bits of the particles to remove.
  void remove(auto find) {
    Holes holes;
    for (std::uint32_t page = 0; page * page_slots < this->used(); ++page) {
      this->state(page) = {.dead = this->dead(page) | find(page)};
      holes.add(this->state(page), page);
    }
    set_holes(holes);
  }

  PARTICLEBENCH_INLINE void set_holes(Holes holes) {
    holes_ = holes.count;
    last_page_with_holes_ = holes.last_page;
  }

  // Holes close from the top down, so the last slot is either live or the hole itself.
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void close_holes(std::size_t spare = 0) {
    while (holes_ > spare) {
      this->copy(this->used() - 1, take_last_hole());
      this->drop_last();
    }
  }

 private:
  std::size_t take_last_hole() {
    const std::size_t index = last_page_with_holes_;
    PageState& page = this->state(index);
    const auto slot = static_cast<std::size_t>(63 - std::countl_zero(page.dead));
    page.dead ^= std::uint64_t{1} << slot;
    last_page_with_holes_ = pick(page.dead != 0, last_page_with_holes_, page.link);
    --holes_;
    return index * page_slots + slot;
  }

  Count holes_;
  std::uint32_t last_page_with_holes_ = 0;
};

}  // namespace particlebench::detail
