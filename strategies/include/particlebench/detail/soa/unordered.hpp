// The bookkeeping that the unordered structures of arrays share. A pass only notes the dead, with
// no branch. The next frame's newborns go straight into those holes, and the last particle fills
// the holes that are left, so a steady effect moves almost nothing.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "particlebench/detail/soa/pages.hpp"

namespace particlebench::detail {

template <class P, bool HasOwners = false>
class DensePages : public SoaPages<P, HasOwners> {
 public:
  using SoaPages<P, HasOwners>::SoaPages;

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
  template <class Pass>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write) {
    if (holes_ != 0) close_holes();
    IgnoreDeaths later;
    set_holes(sweep<Pass, P>(this->run(), kernel, write, later));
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
