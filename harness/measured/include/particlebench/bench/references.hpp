// What containers are judged against: for their work, and for the harness's own time.
#pragma once

#include <cstddef>
#include <vector>

#include "particlebench/bench/container_simulation.hpp"

namespace particlebench::bench {

// As plain as can be, and sharing no code with a strategy. A model that gives another result
// `backwards` depends on the order of its particles.
template <class P>
struct PlainVector {
  using value_type = P;
  static constexpr Traits traits{};

  explicit PlainVector(bool goes_backwards) : backwards(goes_backwards) {}

  bool spawn(const P& particle) {
    live.push_back(particle);
    return true;
  }

  void update(auto kernel) {
    survivors.clear();
    for (std::size_t i = 0; i < live.size(); ++i) {
      P& particle = live[backwards ? live.size() - 1 - i : i];
      if (kernel(particle)) survivors.push_back(particle);
    }
    live.swap(survivors);
  }

  std::size_t size() const { return live.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live) visit(particle);
  }

  bool backwards;
  std::vector<P> live;
  std::vector<P> survivors;
};

template <class P>
struct EmptyContainer {
  using value_type = P;
  static constexpr Traits traits{};

  bool spawn(const P& /*particle*/) { return true; }
  void update(auto /*kernel*/) {}
  std::size_t size() const { return 0; }
  void for_each(auto /*visit*/) const {}
};

}  // namespace particlebench::bench
