// A ring buffer that expires from its tail. A particle that dies out of turn leaves a marked slot
// until the tail reaches it.
// Costs: nothing moves when lifespans are equal. When they vary, update steps over many dead slots.
// Keeps: order.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

#include "particlebench/concepts.hpp"

namespace particlebench {

template <class P>
class Ring {
 public:
  using value_type = P;
  static constexpr Traits traits{.keeps_order = true};

  Ring() = default;
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;

  bool spawn(const P& particle) {
    if (span_ == slots_.size()) [[unlikely]] {
      repack();
    }
    slots_[wrap(tail_ + span_++)] = {particle, true};
    ++size_;
    return true;
  }

  void update(auto kernel) {
    std::size_t died = 0;
    for_each_live_slot(*this, [&](Slot& slot) {
      if (!kernel(slot.particle)) [[unlikely]] {
        slot.live = false;
        ++died;
      }
    });
    size_ -= died;
    for (; span_ != 0 && !slots_[tail_].live; --span_) tail_ = wrap(tail_ + 1);
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for_each_live_slot(*this, [&](const Slot& slot) { visit(slot.particle); });
  }

 private:
  struct Slot {
    P particle;
    bool live;
  };

  std::size_t wrap(std::size_t index) const { return index & (slots_.size() - 1); }

  static void for_each_live_slot(auto& ring, auto step) {
    const std::size_t before_wrap = std::min(ring.span_, ring.slots_.size() - ring.tail_);
    const std::size_t after_wrap = ring.span_ - before_wrap;
    for (const auto& [first, count] : {std::pair{ring.tail_, before_wrap}, {0, after_wrap}}) {
      auto* slot = ring.slots_.data() + first;
      for (auto* const last = slot + count; slot != last; ++slot) {
        if (slot->live) step(*slot);
      }
    }
  }

  // Sized by the living, so that one very old particle cannot make the ring grow without end.
  [[gnu::noinline]] void repack() {
    std::vector<Slot> packed(std::bit_ceil(size_ + size_ / 4 + 16));
    auto next = packed.begin();
    for_each_live_slot(*this, [&](const Slot& slot) { *next++ = slot; });
    slots_ = std::move(packed);
    tail_ = 0;
    span_ = size_;
  }

  std::vector<Slot> slots_;  // a power of two of them
  std::size_t tail_ = 0;
  std::size_t span_ = 0;  // slots from the tail to the head, live or dead
  std::size_t size_ = 0;
};

}  // namespace particlebench
