// A std::vector that closes its gaps during the update, as std::erase_if would.
// Costs: every particle behind the first death is copied, each frame.
// Keeps: order.
#pragma once

#include <cstddef>
#include <vector>

#include "particlebench/concepts.hpp"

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
    const auto last = live_.end();
    auto kept = live_.begin();
    while (kept != last && kernel(*kept)) ++kept;
    if (kept == last) return;
    // Copying after the kernel would read its fresh narrow stores with wide loads, which stalls.
    for (auto next = kept + 1; next != last; ++next) {
      *kept = *next;
      if (kernel(*kept)) [[likely]] {
        ++kept;
      }
    }
    live_.erase(kept, last);
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

 private:
  std::vector<P> live_;
};

}  // namespace particlebench
