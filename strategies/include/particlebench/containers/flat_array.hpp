// The 2004 article's "FlatArray", by Orz: a fixed array in which the last particle fills each hole.
// Costs: one copy for each death, and the whole capacity up front.
// Keeps: neither order nor addresses. When full, it refuses new particles.
#pragma once

#include <cstddef>
#include <memory>

#include "particlebench/concepts.hpp"
#include "particlebench/detail/swap_remove.hpp"

namespace particlebench {

template <class P>
class FlatArray {
 public:
  using value_type = P;
  static constexpr Traits traits{.when_full = WhenFull::reject};

  explicit FlatArray(std::size_t capacity) : slots_(new P[capacity]), capacity_(capacity) {}
  FlatArray(const FlatArray&) = delete;
  FlatArray& operator=(const FlatArray&) = delete;

  bool spawn(const P& particle) {
    if (size_ == capacity_) return false;
    slots_[size_++] = particle;
    return true;
  }

  void update(auto kernel) {
    P* const first = slots_.get();
    const P* const last = detail::update_and_swap_remove(first, first + size_, kernel);
    size_ = static_cast<std::size_t>(last - first);
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (std::size_t i = 0; i < size_; ++i) visit(static_cast<const P&>(slots_[i]));
  }

 private:
  std::unique_ptr<P[]> slots_;
  std::size_t capacity_;
  std::size_t size_ = 0;
};

}  // namespace particlebench
