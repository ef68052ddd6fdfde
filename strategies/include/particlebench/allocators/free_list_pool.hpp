// Blocks of one size, with the free ones linked through their own bytes: the pool that the 2004
// article proposed.
// Costs: a few instructions a call, and no bytes a block. Never shrinks.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <cstddef>
#include <memory_resource>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/block_stack.hpp"
#include "particlebench/detail/pools/upstream.hpp"

namespace particlebench {

class FreeListPool : public detail::FixedSizePool<FreeListPool> {
 public:
  explicit FreeListPool(std::size_t block_bytes, std::size_t alignment = alignof(std::max_align_t),
                        std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : FixedSizePool(block_bytes, alignment, upstream) {}

  using FixedSizePool::allocate;
  using FixedSizePool::deallocate;

  void* allocate() {
    if (free_.empty()) [[unlikely]] {
      return carve();
    }
    return free_.pop(block_bytes_);
  }

  void deallocate(void* block) { free_.push(block, block_bytes_); }

  // Walks the free list, so that allocate and deallocate need not count.
  AllocatorStats stats() const { return block_stats(carved_ - free_.count(), carved_); }

 private:
  // A block is carved only when none is free, so their number is also the peak.
  PARTICLEBENCH_NOINLINE void* carve() {
    const std::size_t stride = detail::align_up(block_bytes_, alignment_);
    if (fresh_ == fresh_end_) {
      const std::size_t blocks = std::clamp<std::size_t>(carved_ / 2, 32, 4096);
      fresh_ = chunks_.add(detail::checked_product(blocks, stride), alignment_);
      fresh_end_ = fresh_ + blocks * stride;
    }
    void* const block = fresh_;
    fresh_ += stride;
    ++carved_;
    detail::unpoison(block, block_bytes_);
    return block;
  }

  detail::BlockStack free_;
  std::byte* fresh_ = nullptr;
  std::byte* fresh_end_ = nullptr;
  std::size_t carved_ = 0;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
