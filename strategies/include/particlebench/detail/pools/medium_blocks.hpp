// The size-class allocators' blocks of over 1 KiB. Too few fit a page, so each comes from upstream
// by itself, and waits on its class's free list when it is freed.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/block_stack.hpp"
#include "particlebench/detail/pools/class_lookup.hpp"
#include "particlebench/detail/pools/upstream.hpp"

namespace particlebench::detail {

// Eight classes to each doubling, so that rounding adds at most an eighth.
struct MediumClass {
  static constexpr std::size_t count = 64;
  static constexpr std::size_t largest_bytes = SizeClassTable::max_block_bytes << count / 8;

  static bool serves(std::size_t bytes, std::size_t alignment) {
    return bytes > SizeClassTable::max_block_bytes && bytes <= largest_bytes &&
           alignment <= SizeClassTable::max_alignment;
  }

  static MediumClass of(std::size_t bytes) {
    const auto shift = static_cast<std::size_t>(std::bit_width((bytes - 1) | 8U)) - 4;
    const std::size_t eighths = (bytes - 1) >> shift;
    return {8 * (shift - 8) + eighths, (eighths + 1) << shift};
  }

  static MediumClass at(std::size_t index) { return {index, (index % 8 + 9) << (index / 8 + 7)}; }

  std::size_t index;
  std::size_t bytes;
};

// One thread at a time may change it. The counts are atomic so that stats() may read them.
class MediumFreeLists {
 public:
  bool has(MediumClass size) const { return !lists_[size.index].empty(); }
  std::size_t blocks() const { return blocks_.load(relaxed); }
  std::size_t bytes() const { return bytes_.load(relaxed); }

  void push(void* block, MediumClass size) {
    lists_[size.index].push(block, size.bytes);
    blocks_.store(blocks() + 1, relaxed);
    bytes_.store(bytes() + size.bytes, relaxed);
  }

  void* pop(MediumClass size) {
    blocks_.store(blocks() - 1, relaxed);
    bytes_.store(bytes() - size.bytes, relaxed);
    return lists_[size.index].pop(size.bytes);
  }

  // Calls receive(block, its class) until at most `kept_bytes` are left. The largest go first,
  // since they make the most room for one call upstream.
  void drain(std::size_t kept_bytes, auto receive) {
    for (std::size_t index = MediumClass::count; bytes() > kept_bytes;) {
      const MediumClass size = MediumClass::at(--index);
      while (has(size) && bytes() > kept_bytes) receive(pop(size), size);
    }
  }

 private:
  static constexpr auto relaxed = std::memory_order_relaxed;

  std::array<BlockStack, MediumClass::count> lists_;
  std::atomic<std::size_t> blocks_ = 0;
  std::atomic<std::size_t> bytes_ = 0;
};

class MediumBlocks {
 public:
  // What stays after a long run of frees, until release_idle().
  static constexpr std::size_t most_idle_bytes = std::size_t{16} << 20;

  explicit MediumBlocks(Upstream& upstream) : upstream_(&upstream) {}
  MediumBlocks(const MediumBlocks&) = delete;
  MediumBlocks& operator=(const MediumBlocks&) = delete;
  ~MediumBlocks() { release_idle(); }

  bool has_idle(MediumClass size) const { return idle_.has(size); }
  void* allocate(MediumClass size) { return idle_.has(size) ? idle_.pop(size) : grow(size); }

  void deallocate(void* block, MediumClass size) {
    if (idle_.bytes() + size.bytes <= most_idle_bytes) [[likely]] {
      idle_.push(block, size);
    } else {
      release(block, size);
    }
  }

  void release_idle() { keep_idle(0); }

  // Before others take `bytes` from upstream, which can then reuse memory that is already mapped.
  void make_way_for(std::size_t bytes) {
    keep_idle(idle_.bytes() - std::min(bytes, idle_.bytes()));
  }

  // The peak also counts the blocks that were then idle.
  void add_to(AllocatorStats& stats) const {
    stats.live_blocks += held_blocks_ - idle_.blocks();
    stats.live_bytes += live_bytes();
    stats.peak_bytes += peak_bytes_;
  }

 private:
  std::size_t live_bytes() const { return held_bytes_ - idle_.bytes(); }

  // Idle blocks of other classes may raise the footprint by half of the peak. With random sizes,
  // less than that sends many requests upstream, and more holds more than the mallocs do.
  PARTICLEBENCH_NOINLINE void* grow(MediumClass size) {
    const std::size_t live = live_bytes() + size.bytes;
    const std::size_t peak = std::max(peak_live_bytes_, live);
    keep_idle(peak - live + std::max(peak / 2, MediumClass::largest_bytes));
    void* const block = upstream_->allocate(size.bytes, SizeClassTable::max_alignment);
    ++held_blocks_;
    held_bytes_ += size.bytes;
    peak_live_bytes_ = peak;
    peak_bytes_ = std::max(peak_bytes_, held_bytes_);
    return block;
  }

  void keep_idle(std::size_t bytes) {
    idle_.drain(bytes, [this](void* block, MediumClass size) { release(block, size); });
  }

  PARTICLEBENCH_NOINLINE void release(void* block, MediumClass size) {
    upstream_->deallocate(block, size.bytes, SizeClassTable::max_alignment);
    --held_blocks_;
    held_bytes_ -= size.bytes;
  }

  MediumFreeLists idle_;
  Upstream* upstream_;
  std::size_t held_blocks_ = 0;
  std::size_t held_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
  std::size_t peak_live_bytes_ = 0;  // as seen when it grew
};

}  // namespace particlebench::detail
