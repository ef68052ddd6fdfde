// The 2004 article's "ParticleManager": fixed slots, each live or dead.
// Costs: update visits every slot, however few are live; spawn searches for a free one.
// Keeps: addresses. When full, it replaces the particle closest to dying.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "particlebench/concepts.hpp"

namespace particlebench {

template <class P>
class StaticArray {
 public:
  using value_type = P;
  static constexpr Traits traits{.stable_addresses = true, .when_full = WhenFull::evict};

  explicit StaticArray(std::size_t capacity) : slots_(capacity) {}

  bool spawn(const P& particle) {
    if (slots_.empty()) return false;
    if (size_ == slots_.size()) {
      *std::min_element(slots_.begin(), slots_.end(), dies_sooner) = {particle, true};
      return true;
    }
    while (slots_[cursor_].live) {
      if (++cursor_ == slots_.size()) cursor_ = 0;
    }
    slots_[cursor_] = {particle, true};
    ++size_;
    return true;
  }

  void update(auto kernel) {
    for (Slot& slot : slots_) {
      if (slot.live && !kernel(slot.particle)) {
        slot.live = false;
        --size_;
      }
    }
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (const Slot& slot : slots_) {
      if (slot.live) visit(slot.particle);
    }
  }

 private:
  // A flag, since age alone cannot tell that a kernel killed a particle early.
  struct Slot {
    P particle;
    bool live;
  };

  static constexpr auto dies_sooner = [](const Slot& a, const Slot& b) {
    return a.particle.lifespan - a.particle.age < b.particle.lifespan - b.particle.age;
  };

  std::vector<Slot> slots_;
  std::size_t cursor_ = 0;
  std::size_t size_ = 0;
};

}  // namespace particlebench
