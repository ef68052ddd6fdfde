// A rival: Matt Bentley's plf::colony, the container behind C++26 std::hive. Needs plf_colony.h.
// Keeps: addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <plf_colony.h>

#include <cstddef>

#include "particlebench/container_base.hpp"

namespace particlebench {

template <class P>
class PlfColony : public detail::FilterBase<PlfColony<P>, P> {
 public:
  static constexpr Traits traits{.stable_addresses = true};

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    live_.insert(particle);
    return true;
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

  void reserve(std::size_t particles) {
    this->guard().assert_not_updating();
    live_.reserve(particles);
  }

 private:
  friend detail::FilterBase<PlfColony, P>;

  void filter(auto lives) {
    for (auto particle = live_.begin(); particle != live_.end();) {
      if (lives(*particle)) [[likely]] {
        ++particle;
      } else {
        particle = live_.erase(particle);
      }
    }
  }

  plf::colony<P> live_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
