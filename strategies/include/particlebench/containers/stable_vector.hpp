// A std::vector that closes its gaps during the update, as std::erase_if would.
// Costs: every particle behind the first death is copied, each frame.
// Keeps: order.
#pragma once

#include <cstddef>
#include <vector>

#include "particlebench/concepts.hpp"
#include "particlebench/detail/stable_remove.hpp"

namespace particlebench {

template <class P>
class StableVector {
 public:
  using value_type = P;
  static constexpr Traits traits{.keeps_order = true};

  bool spawn(const P& particle) {
    live_.push_back(particle);
    return true;
  }

  void update(auto kernel) {
    P* const first = live_.data();
    const P* const last = detail::update_and_stable_remove(first, first + live_.size(), kernel);
    live_.erase(live_.begin() + (last - first), live_.end());
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

 private:
  std::vector<P> live_;
};

}  // namespace particlebench
