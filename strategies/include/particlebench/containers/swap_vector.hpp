// The 2004 article's winner, "VectorAlgor" by Julien Cugniere: a std::vector in which the last
// particle fills each hole.
// Costs: one copy for each death, and a copy of everything when the vector grows.
// Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <memory_resource>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/remove.hpp"

namespace particlebench {
namespace detail {

template <class P, bool KeepsOrder>
class FilteredVector : public FilterBase<FilteredVector<P, KeepsOrder>, P> {
 public:
  static constexpr Traits traits{.keeps_order = KeepsOrder};

  FilteredVector() = default;
  explicit FilteredVector(std::pmr::memory_resource* memory) : live_(memory) {}

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    live_.push_back(particle);
    return true;
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

  void reserve(std::size_t count) {
    this->guard().assert_not_updating();
    detail::make_room(live_, count);
  }

  void clear() {
    this->guard().assert_not_updating();
    live_.clear();
  }

 protected:
  Vector<P>& particles() { return live_; }
  const Vector<P>& particles() const { return live_; }

 private:
  friend FilterBase<FilteredVector, P>;

  void filter(auto lives) {
    if constexpr (KeepsOrder) {
      detail::shorten(live_,
                      detail::update_and_stable_remove(live_.data(), live_.data() + size(), lives));
    } else {
      detail::shorten(live_,
                      detail::update_and_swap_remove(live_.data(), live_.data() + size(), lives));
    }
  }

  Vector<P> live_;
};

}  // namespace detail

template <class P>
struct SwapVector : detail::FilteredVector<P, false> {
  using SwapVector::FilteredVector::FilteredVector;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
