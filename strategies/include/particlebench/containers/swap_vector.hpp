// The 2004 article's winner, "VectorAlgor" by Julien Cugniere: a std::vector in which the last
// particle fills each hole.
// Costs: one copy for each death, and a copy of everything when the vector grows.
// Keeps: neither order nor addresses.
#pragma once

#include <cstddef>
#include <vector>

#include "particlebench/concepts.hpp"
#include "particlebench/detail/swap_remove.hpp"

namespace particlebench {

template <class P>
class SwapVector {
 public:
  using value_type = P;
  static constexpr Traits traits{};

  bool spawn(const P& particle) {
    live_.push_back(particle);
    return true;
  }

  void update(auto kernel) {
    P* const first = live_.data();
    const P* const last = detail::update_and_swap_remove(first, first + live_.size(), kernel);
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
