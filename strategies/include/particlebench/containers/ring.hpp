// A ring buffer that expires from its tail. A particle that dies out of turn leaves an empty slot
// until the tail reaches it.
// Costs: nothing moves when lifespans are equal. When they vary, update steps over many dead slots.
// Keeps: order.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/base/storage.hpp"

namespace particlebench {

template <class P>
class Ring : public detail::FilterBase<Ring<P>, P> {
 public:
  static constexpr Traits traits{.keeps_order = true};

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    if (span_ == slots_.size()) [[unlikely]] {
      repack(size_);
    }
    slots_[wrap(tail_ + span_)].emplace(particle);
    ++span_;
    ++size_;
    return true;
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for_each_live_slot(*this, [&](const Slot& slot) { visit(*slot); });
  }

  // Empty slots in the middle may fill the ring again later.
  void reserve(std::size_t particles) {
    this->guard().assert_not_updating();
    if (particles > slots_.size() - (span_ - size_)) repack(particles);
  }

 private:
  friend detail::FilterBase<Ring, P>;

  void filter(auto lives) {
    std::size_t died = 0;
    for_each_live_slot(*this, [&](Slot& slot) {
      if (!lives(*slot)) [[unlikely]] {
        slot.reset();
        ++died;
      }
    });
    size_ -= died;
    for (; span_ != 0 && !slots_[tail_]; --span_) tail_ = wrap(tail_ + 1);
  }

  using Slot = std::optional<P>;

  std::size_t wrap(std::size_t index) const { return index & (slots_.size() - 1); }

  static void for_each_live_slot(auto& ring, auto step) {
    const std::size_t tail = ring.tail_;
    const std::size_t span = ring.span_;
    const std::size_t before_wrap = std::min(span, ring.slots_.size() - tail);
    const std::size_t after_wrap = span - before_wrap;
    for (const auto& [first, count] : {std::pair{tail, before_wrap}, {0, after_wrap}}) {
      auto* slot = ring.slots_.data() + first;
      for (auto* const last = slot + count; slot != last; ++slot) {
        if (*slot) step(*slot);
      }
    }
  }

  // Sized by the living, so that one very old particle cannot make the ring grow without end.
  PARTICLEBENCH_NOINLINE void repack(std::size_t particles) {
    if (particles > slots_.max_size() / 4) detail::throw_bad_alloc();
    std::vector<Slot> packed(std::bit_ceil(particles + particles / 4 + 16));
    auto next = packed.begin();
    for_each_live_slot(*this, [&](Slot& slot) { next++->emplace(std::move_if_noexcept(*slot)); });
    slots_ = std::move(packed);
    tail_ = 0;
    span_ = size_;
  }

  std::vector<Slot> slots_;  // a power of two of them
  detail::Count tail_;
  detail::Count span_;  // slots from the tail to the head, live or dead
  detail::Count size_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
