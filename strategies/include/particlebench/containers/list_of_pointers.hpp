// A std::list of separately allocated particles.
// Costs: two allocations a particle, and two pointers to follow for each update.
// Keeps: order and addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <list>
#include <memory>

#include "particlebench/container_base.hpp"

namespace particlebench {

template <class P>
class ListOfPointers : public detail::FilterBase<ListOfPointers<P>, P> {
 public:
  static constexpr Traits traits{.keeps_order = true, .stable_addresses = true};

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    live_.push_back(std::make_unique<P>(particle));
    return true;
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const auto& particle : live_) visit(static_cast<const P&>(*particle));
  }

 private:
  friend detail::FilterBase<ListOfPointers, P>;

  void filter(auto lives) {
    for (auto node = live_.begin(); node != live_.end();) {
      node = lives(**node) ? std::next(node) : live_.erase(node);
    }
  }

  std::list<std::unique_ptr<P>> live_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
