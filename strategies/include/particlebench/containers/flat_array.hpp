// The 2004 article's "FlatArray", by Orz: a fixed array in which the last particle fills each hole.
// Costs: one copy for each death, and the whole capacity up front.
// Keeps: neither order nor addresses. When full, it refuses new particles.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <memory>
#include <utility>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/remove.hpp"

namespace particlebench {

template <class P>
class FlatArray : public detail::FilterBase<FlatArray<P>, P> {
 public:
  static constexpr Traits traits{.when_full = WhenFull::reject};

  explicit FlatArray(std::size_t capacity)
      : slots_(std::allocator<P>().allocate(capacity)), capacity_(capacity) {}

  // A moved-from array has a capacity of 0.
  FlatArray(FlatArray&& other) noexcept { swap(other); }
  FlatArray& operator=(FlatArray&& other) noexcept {
    FlatArray(std::move(other)).swap(*this);
    return *this;
  }

  ~FlatArray() {
    std::destroy_n(slots_, size_);
    if (slots_ != nullptr) std::allocator<P>().deallocate(slots_, capacity_);
  }

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    if (size_ == capacity_) return false;
    std::construct_at(slots_ + size_, particle);
    ++size_;
    return true;
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (std::size_t i = 0; i < size_; ++i) visit(static_cast<const P&>(slots_[i]));
  }

 private:
  friend detail::FilterBase<FlatArray, P>;

  void filter(auto lives) {
    P* const last = detail::update_and_swap_remove(slots_, slots_ + size_, lives);
    std::destroy(last, slots_ + size_);
    size_ = static_cast<std::size_t>(last - slots_);
  }

  void swap(FlatArray& other) noexcept {
    this->guard() = std::move(other.guard());
    std::swap(slots_, other.slots_);
    std::swap(capacity_, other.capacity_);
    std::swap(size_, other.size_);
  }

  P* slots_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
