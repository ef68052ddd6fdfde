// BitmapPool, updated and drawn with SIMD where it lies, as in in_place.hpp.
// Costs: as BitmapPool, and transposing each pack's listed fields. A pack with free slots costs as
// much as a full one.
// Keeps: addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include "particlebench/containers/bitmap_pool.hpp"
#include "particlebench/detail/base/pass_members.hpp"
#include "particlebench/in_place.hpp"

namespace particlebench {

template <class P>
class BitmapPoolSimd
    : public detail::PassMembers<BitmapPoolSimd<P>, P, detail::InPlace, BitmapPool<P>> {
 public:
  using BitmapPoolSimd::PassMembers::PassMembers;

  void read_ahead() const {
    if (this->chunks().empty()) return;
    const auto& first = this->chunks().front();
    detail::read_start(first.slots,
                       static_cast<std::size_t>(std::bit_width(first.occupied)) * sizeof(P));
  }

 private:
  friend typename BitmapPoolSimd::PassMembers;

  template <class Pass>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write, auto& report) {
    const auto* const last = this->chunks().data() + this->chunks().size();
    this->update_chunks([&](const auto& chunk, auto remove) {
      if (chunk.occupied == 0) return;
      const P* const next =
          &chunk + 1 != last && (&chunk)[1].occupied != 0 ? (&chunk)[1].slots : nullptr;
      for (auto died = Pass::run(chunk.slots, chunk.occupied, next, kernel, write); died != 0;
           died &= died - 1) {
        report(static_cast<const P&>(chunk.slots[std::countr_zero(died)]));
        remove(std::countr_zero(died));
      }
    });
  }

  template <class Pass>
  void draw_all(auto& write) const {
    for (const auto& chunk : this->chunks())
      Pass::draw(static_cast<const P*>(chunk.slots), chunk.occupied, write);
  }
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
