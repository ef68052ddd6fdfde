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

template <class P>
class SwapVector : public detail::FilterBase<SwapVector<P>, P> {
 public:
  static constexpr Traits traits{};

  SwapVector() = default;
  explicit SwapVector(std::pmr::memory_resource* memory) : live_(memory) {}

  bool spawn(const P& particle) {
    this->guard().refuse();
    live_.push_back(particle);
    return true;
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

  void reserve(std::size_t count) {
    this->guard().refuse();
    detail::make_room(live_, count);
  }

  void clear() {
    this->guard().refuse();
    live_.clear();
  }

 protected:
  detail::Vector<P>& particles() { return live_; }
  const detail::Vector<P>& particles() const { return live_; }

 private:
  friend detail::FilterBase<SwapVector, P>;

  void filter(auto lives) {
    P* const first = live_.data();
    const P* const last = detail::update_and_swap_remove(first, first + live_.size(), lives);
    detail::shorten(live_, last);
  }

  detail::Vector<P> live_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
