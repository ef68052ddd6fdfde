// Where the allocators get their memory, and the accounts that they keep of it.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <limits>
#include <memory_resource>
#include <new>
#include <vector>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/base/exceptions.hpp"
#include "particlebench/detail/pools/poison.hpp"
#include "particlebench/detail/pools/stats.hpp"

namespace particlebench::detail {

constexpr std::size_t align_up(std::size_t bytes, std::size_t alignment) {
  assert(std::has_single_bit(alignment));
  return (bytes + alignment - 1) & ~(alignment - 1);
}

// No object is this large, and refusing it keeps later sums from wrapping around.
inline constexpr std::size_t impossible_bytes = std::numeric_limits<std::size_t>::max() / 2;

inline std::size_t checked_product(std::size_t count, std::size_t bytes) {
  if (bytes != 0 && count > impossible_bytes / bytes) throw_bad_alloc();
  return count * bytes;
}

// If upstream refuses, the allocator gives back what is idle and asks once more.
void* with_second_try(auto allocate, auto give_back) {
  if (void* const block = null_if_out_of_memory(allocate)) return block;
  give_back();
  return allocate();
}

// Counts all that an allocator takes, its bookkeeping included.
class Upstream final : public std::pmr::memory_resource {
 public:
  explicit Upstream(std::pmr::memory_resource* source) : source_(source) {}
  Upstream(const Upstream&) = delete;
  Upstream& operator=(const Upstream&) = delete;

  // Serves a request that the allocator itself cannot.
  PARTICLEBENCH_NOINLINE void* pass_on(std::size_t bytes, std::size_t alignment) {
    void* const block = allocate(bytes, alignment);
    ++passed_.passed_upstream;
    ++passed_.live_blocks;
    passed_.live_bytes += bytes;
    passed_.peak_bytes = std::max(passed_.peak_bytes, passed_.live_bytes);
    return block;
  }

  PARTICLEBENCH_NOINLINE void take_back(void* block, std::size_t bytes, std::size_t alignment) {
    assert(passed_.live_blocks != 0 && "freed with another size than it was allocated with");
    deallocate(block, bytes, alignment);
    --passed_.live_blocks;
    passed_.live_bytes -= bytes;
  }

  // Adds the allocator's own blocks to those that it passed on.
  AllocatorStats stats(std::size_t live_blocks, std::size_t live_bytes,
                       std::size_t peak_bytes) const {
    return {.live_blocks = live_blocks + passed_.live_blocks,
            .live_bytes = live_bytes + passed_.live_bytes,
            .peak_bytes = peak_bytes + passed_.peak_bytes,
            .reserved_bytes = reserved_,
            .passed_upstream = passed_.passed_upstream};
  }

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (bytes > impossible_bytes) throw_bad_alloc();
    void* const block = source_->allocate(bytes, alignment);
    reserved_ += bytes;
    return block;
  }

  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    unpoison(block, bytes);
    source_->deallocate(block, bytes, alignment);
    reserved_ -= bytes;
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::memory_resource* source_;
  std::size_t reserved_ = 0;
  AllocatorStats passed_;
};

// Large pieces of memory that go back upstream all at once. A new one is poisoned.
class Chunks {
 public:
  struct Chunk {
    std::byte* first;
    std::size_t bytes;
    std::size_t alignment;
  };

  explicit Chunks(Upstream& upstream) : upstream_(&upstream), chunks_(&upstream) {}
  Chunks(const Chunks&) = delete;
  Chunks& operator=(const Chunks&) = delete;
  ~Chunks() { clear(); }

  std::byte* add(std::size_t bytes, std::size_t alignment) {
    // Room in the list comes first, so that a failure cannot strand a chunk.
    if (chunks_.size() == chunks_.capacity()) chunks_.reserve(2 * chunks_.size() + 1);
    auto* const first = static_cast<std::byte*>(upstream_->allocate(bytes, alignment));
    chunks_.push_back({first, bytes, alignment});
    poison(first, bytes);
    return first;
  }

  void clear() { keep_first(0); }

  void keep_first(std::size_t count) {
    for (; chunks_.size() > count; chunks_.pop_back())
      upstream_->deallocate(chunks_.back().first, chunks_.back().bytes, chunks_.back().alignment);
    if (count == 0) chunks_ = std::pmr::vector<Chunk>(upstream_);
  }

  std::size_t size() const { return chunks_.size(); }
  const Chunk& operator[](std::size_t index) const { return chunks_[index]; }

 private:
  Upstream* upstream_;
  std::pmr::vector<Chunk> chunks_;
};

// What the pools of one block size share: requests that do not fit a block go upstream.
// Pool supplies allocate() and deallocate(block) for exactly one block.
template <class Pool>
class FixedSizePool {
 public:
  void* allocate(std::size_t bytes, std::size_t alignment) {
    if (!fits(bytes, alignment)) [[unlikely]] {
      return upstream_.pass_on(bytes, alignment);
    }
    return static_cast<Pool*>(this)->allocate();
  }

  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    if (!fits(bytes, alignment)) [[unlikely]] {
      upstream_.take_back(block, bytes, alignment);
      return;
    }
    static_cast<Pool*>(this)->deallocate(block);
  }

  std::size_t block_bytes() const { return block_bytes_; }

 private:
  friend Pool;

  // A block must be able to hold a link.
  FixedSizePool(std::size_t block_bytes, std::size_t alignment, std::pmr::memory_resource* upstream)
      : block_bytes_(std::clamp(block_bytes, sizeof(void*), impossible_bytes)),
        alignment_(std::max(alignment, alignof(void*))),
        upstream_(upstream) {
    assert(std::has_single_bit(alignment_));
  }

  bool fits(std::size_t bytes, std::size_t alignment) const {
    assert(std::has_single_bit(alignment));
    return bytes <= block_bytes_ && alignment <= alignment_;
  }

  AllocatorStats block_stats(std::size_t live, std::size_t peak) const {
    return upstream_.stats(live, live * block_bytes_, peak * block_bytes_);
  }

  std::size_t block_bytes_;
  std::size_t alignment_;
  Upstream upstream_;
  Chunks chunks_{upstream_};
};

}  // namespace particlebench::detail
