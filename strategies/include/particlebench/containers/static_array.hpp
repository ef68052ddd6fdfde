// The 2004 article's "ParticleManager": fixed slots, each live or dead.
// Costs: update visits every slot, however few are live; spawn searches for a free one.
// Keeps: addresses. When full, it replaces the particle whose worth(particle) is lowest.
// With `age` and `lifespan` fields, you may leave `worth` out.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/storage.hpp"

namespace particlebench {

// A moved-from array has a capacity of 0.
template <class P>
class StaticArray : public detail::FilterBase<StaticArray<P>, P> {
 public:
  static constexpr Traits traits{.stable_addresses = true, .when_full = WhenFull::evict};

  // worth(particle) returns something ordered by <, such as the time that the particle has left.
  StaticArray(std::size_t capacity, std::invocable<const P&> auto worth)
      : slots_(capacity), worth_least_([worth](std::span<Slot> slots) {
          return &*std::min_element(slots.begin(), slots.end(), [&](const Slot& a, const Slot& b) {
            return worth(*a) < worth(*b);
          });
        }) {}

  // As in the article, for a particle with an age and a lifespan: the closest to dying goes.
  explicit StaticArray(std::size_t capacity) : StaticArray(capacity, time_left) {}

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    if (slots_.empty()) return false;
    if (size_ == slots_.size()) {
      detail::overwrite(**worth_least_(slots_), particle);
      return true;
    }
    while (slots_[cursor_]) {
      if (++cursor_ == slots_.size()) cursor_ = 0;
    }
    slots_[cursor_].emplace(particle);
    ++size_;
    return true;
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (const Slot& slot : slots_) {
      if (slot) visit(*slot);
    }
  }

 private:
  friend detail::FilterBase<StaticArray, P>;

  void filter(auto lives) {
    for (Slot& slot : slots_) {
      if (slot && !lives(*slot)) {
        slot.reset();
        --size_;
      }
    }
  }

  using Slot = std::optional<P>;

  static constexpr auto time_left = [](const auto& p) {
    constexpr bool knows_time = requires { p.lifespan - p.age; };
    static_assert(
        knows_time,
        "tell StaticArray which particle to replace when it is full: StaticArray(capacity, "
        "[](const YourParticle& p) { return p.time_left; }) replaces the lowest");
    if constexpr (knows_time) {
      return p.lifespan - p.age;
    } else {
      return 0;
    }
  };

  std::vector<Slot> slots_;
  std::function<Slot*(std::span<Slot>)> worth_least_;  // one call for the whole search
  detail::Count cursor_;
  detail::Count size_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
