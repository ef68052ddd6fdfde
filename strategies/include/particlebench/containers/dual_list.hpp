// A live and a dead list of pointers, so that particles are reused.
// Costs: as published, every move between the lists still frees one node and allocates another.
// DualListSplice moves the node itself, and allocates nothing in a steady state. Neither shrinks.
// A particle with a destructor is not reused, so that what it holds is released when it dies.
// Keeps: order and addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <list>
#include <memory>
#include <type_traits>
#include <utility>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/storage.hpp"

namespace particlebench {

template <class P, bool Splice = false>
class DualList : public detail::FilterBase<DualList<P, Splice>, P> {
 public:
  static constexpr Traits traits{.keeps_order = true, .stable_addresses = true};

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    if (dead_.empty()) {
      live_.push_back(std::make_unique<P>(particle));
    } else {
      detail::overwrite(*dead_.back(), particle);
      append(live_, dead_, std::prev(dead_.end()));
    }
    return true;
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const auto& particle : live_) visit(static_cast<const P&>(*particle));
  }

 private:
  friend detail::FilterBase<DualList, P>;

  void filter(auto lives) {
    for (auto next = live_.begin(); next != live_.end();) {
      const auto node = next++;
      if (lives(**node)) continue;
      const bool kept = std::is_trivially_destructible_v<P> &&
                        detail::had_memory_for([&] { append(dead_, live_, node); });
      if (!kept) live_.erase(node);
    }
  }

  using List = std::list<std::unique_ptr<P>>;

  static void append(List& to, List& from, typename List::iterator node) {
    if constexpr (Splice) {
      to.splice(to.end(), from, node);
    } else {
      to.push_back(std::move(*node));
      from.erase(node);
    }
  }

  List live_;
  List dead_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
