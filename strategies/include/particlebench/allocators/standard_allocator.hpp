// Makes any byte allocator a standard allocator. The byte allocator must outlive the container.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <type_traits>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/concepts.hpp"
#include "particlebench/detail/pools/upstream.hpp"

namespace particlebench {

template <class T, ByteAllocator A>
class StandardAllocator {
 public:
  using value_type = T;
  // Memory travels with its allocator, so moves and swaps never copy elements.
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  explicit StandardAllocator(A& source) noexcept : source_(&source) {}

  template <class U>
  StandardAllocator(const StandardAllocator<U, A>& other) noexcept : source_(&other.source()) {}

  [[nodiscard]] T* allocate(std::size_t count) {
    void* const block = source_->allocate(detail::checked_product(count, sizeof(T)), alignof(T));
    if (block == nullptr) detail::throw_bad_alloc();
    return static_cast<T*>(block);
  }

  void deallocate(T* block, std::size_t count) noexcept {
    source_->deallocate(static_cast<void*>(block), count * sizeof(T), alignof(T));
  }

  A& source() const noexcept { return *source_; }

  template <class U>
  bool operator==(const StandardAllocator<U, A>& other) const noexcept {
    return source_ == &other.source();
  }

 private:
  A* source_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
