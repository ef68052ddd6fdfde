// A std::list of particles, on any standard allocator.
// Costs: one allocation a particle, and a pointer to follow for each update.
// Keeps: order and addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <list>
#include <memory>

#include "particlebench/container_base.hpp"

namespace particlebench {

template <class P, class Allocator = std::allocator<P>>
class ListOfObjects : public detail::FilterBase<ListOfObjects<P, Allocator>, P> {
 public:
  static constexpr Traits traits{.keeps_order = true, .stable_addresses = true};

  ListOfObjects() = default;
  explicit ListOfObjects(const Allocator& allocator) : live_(allocator) {}

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    live_.push_back(particle);
    return true;
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

 private:
  friend detail::FilterBase<ListOfObjects, P>;

  void filter(auto lives) {
    for (auto node = live_.begin(); node != live_.end();) {
      node = lives(*node) ? std::next(node) : live_.erase(node);
    }
  }

  std::list<P, Allocator> live_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
