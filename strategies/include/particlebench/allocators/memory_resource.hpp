// Makes any byte allocator a std::pmr::memory_resource. The byte allocator must outlive it.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <memory_resource>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/concepts.hpp"
#include "particlebench/detail/pools/upstream.hpp"

namespace particlebench {

template <ByteAllocator A>
class MemoryResource final : public std::pmr::memory_resource {
 public:
  explicit MemoryResource(A& source) : source_(&source) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* const block = source_->allocate(bytes, alignment);
    if (block == nullptr) detail::throw_bad_alloc();
    return block;
  }

  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    source_->deallocate(block, bytes, alignment);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  A* source_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
