// A std::vector that closes its gaps during the update, as std::erase_if would.
// Costs: every particle behind the first death is copied, each frame.
// Keeps: order.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <memory_resource>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/remove.hpp"

namespace particlebench {

template <class P>
class StableVector : public detail::FilterBase<StableVector<P>, P> {
 public:
  static constexpr Traits traits{.keeps_order = true};

  StableVector() = default;
  explicit StableVector(std::pmr::memory_resource* memory) : live_(memory) {}

  bool spawn(const P& particle) {
    this->guard().refuse();
    live_.push_back(particle);
    return true;
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

  void reserve(std::size_t particles) {
    this->guard().refuse();
    detail::make_room(live_, particles);
  }

  void clear() {
    this->guard().refuse();
    live_.clear();
  }

 private:
  friend detail::FilterBase<StableVector, P>;

  void filter(auto lives) {
    P* const first = live_.data();
    const P* const last = detail::update_and_stable_remove(first, first + live_.size(), lives);
    detail::shorten(live_, last);
  }

  detail::Vector<P> live_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
