// David Forssell's guarded pool: chunks of 2,048 blocks, each followed by four bytes (0xde, 0xad,
// the size asked for, and an in-use flag) that every free checks.
// Costs: those four bytes and the check. GuardPoolFifo is the published form, which takes blocks
// from the front of a vector and so moves every other entry on each allocation.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory_resource>
#include <new>
#include <span>
#include <vector>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/block_stack.hpp"
#include "particlebench/detail/pools/upstream.hpp"

namespace particlebench {

enum class GuardFault : std::uint8_t { overrun, double_free, wrong_type };

// If a handler returns, the pool leaves the block alone.
using GuardHandler = void (*)(GuardFault fault, void* block);

[[noreturn]] inline void abort_on_guard_fault(GuardFault fault, void* block) {
  constexpr std::array names{"overrun", "double free", "wrong type"};
  std::fprintf(stderr, "guard pool: %s at %p\n", names[static_cast<std::size_t>(fault)], block);
  std::abort();
}

template <bool Fifo>
class BasicGuardPool : public detail::FixedSizePool<BasicGuardPool<Fifo>> {
  using Base = detail::FixedSizePool<BasicGuardPool>;

 public:
  static constexpr std::size_t blocks_per_chunk = 2048;

  explicit BasicGuardPool(std::size_t block_bytes,
                          std::size_t alignment = alignof(std::max_align_t),
                          std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : Base(block_bytes, alignment, upstream),
        usual_bytes_(std::min(block_bytes, this->block_bytes_)) {}

  void set_handler(GuardHandler handler) { handler_ = handler; }

  std::size_t block_bytes() const { return usual_bytes_; }

  void* allocate() { return take(usual_bytes_); }
  void deallocate(void* block) { give_back(block, usual_bytes_); }

  void* allocate(std::size_t bytes, std::size_t alignment) {
    return this->fits(bytes, alignment) ? take(bytes) : this->upstream_.pass_on(bytes, alignment);
  }

  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    if (this->fits(bytes, alignment)) {
      give_back(block, bytes);
    } else if (owns(block)) {
      handler_(GuardFault::wrong_type, block);
    } else {
      this->upstream_.take_back(block, bytes, alignment);
    }
  }

  AllocatorStats stats() const { return this->block_stats(live_, peak_); }

 private:
  struct Guard {
    std::uint8_t first = 0xde;
    std::uint8_t second = 0xad;
    std::uint8_t size = 0;  // modulo 256
    std::uint8_t in_use = 0;
  };

  Guard* guard_of(void* block) const {
    return reinterpret_cast<Guard*>(static_cast<std::byte*>(block) + this->block_bytes_);
  }

  // A request that is smaller than the block ends short of the guard, so it gets a mark of its own.
  std::span<const std::uint8_t> slack_pattern(std::size_t bytes) const {
    static constexpr std::array<std::uint8_t, 2> pattern{0xde, 0xad};
    return std::span(pattern).first(std::min(pattern.size(), this->block_bytes_ - bytes));
  }

  bool owns(void* block) const {
    for (std::size_t i = 0; i < this->chunks_.size(); ++i) {
      const auto first = reinterpret_cast<std::uintptr_t>(this->chunks_[i].first);
      if (reinterpret_cast<std::uintptr_t>(block) - first < this->chunks_[i].bytes) return true;
    }
    return false;
  }

  void* take(std::size_t bytes) {
    if (Fifo ? queue_.empty() : stack_.empty()) [[unlikely]] {
      add_chunk();
    }
    void* block = nullptr;
    if constexpr (Fifo) {
      block = queue_.front();
      queue_.erase(queue_.begin());
      detail::unpoison(block, this->block_bytes_);
    } else {
      block = stack_.pop(this->block_bytes_);
    }
    Guard* const guard = guard_of(block);
    guard->size = static_cast<std::uint8_t>(bytes);
    guard->in_use = 1;
    std::ranges::copy(slack_pattern(bytes), static_cast<std::uint8_t*>(block) + bytes);
    peak_ = std::max(peak_, ++live_);
    return block;
  }

  void give_back(void* block, std::size_t bytes) {
    assert(block != nullptr);
    Guard* const guard = guard_of(block);
    const bool same_size = guard->size == static_cast<std::uint8_t>(bytes);
    const auto slack = slack_pattern(bytes);
    const bool slack_written =
        guard->in_use != 0 && same_size &&
        !std::equal(slack.begin(), slack.end(), static_cast<std::uint8_t*>(block) + bytes);
    if (guard->first != Guard{}.first || guard->second != Guard{}.second || slack_written) {
      handler_(GuardFault::overrun, block);
    } else if (guard->in_use == 0) {
      handler_(GuardFault::double_free, block);
    } else if (!same_size) {
      handler_(GuardFault::wrong_type, block);
    } else {
      guard->in_use = 0;
      --live_;
      shelve(block);
    }
  }

  void shelve(void* block) {
    if constexpr (Fifo) {
      queue_.push_back(block);
      detail::poison(block, this->block_bytes_);
    } else {
      stack_.push(block, this->block_bytes_);
    }
  }

  PARTICLEBENCH_NOINLINE void add_chunk() {
    const std::size_t stride =
        detail::align_up(this->block_bytes_ + sizeof(Guard), this->alignment_);
    // With room for every block, a free cannot fail.
    if constexpr (Fifo) queue_.reserve((this->chunks_.size() + 1) * blocks_per_chunk);
    std::byte* const chunk =
        this->chunks_.add(detail::checked_product(blocks_per_chunk, stride), this->alignment_);
    for (std::size_t i = 0; i < blocks_per_chunk; ++i) {
      void* const block = chunk + (Fifo ? i : blocks_per_chunk - 1 - i) * stride;
      detail::unpoison(guard_of(block), sizeof(Guard));
      new (guard_of(block)) Guard;
      shelve(block);
    }
  }

  std::size_t usual_bytes_;
  detail::BlockStack stack_;
  std::pmr::vector<void*> queue_{std::pmr::polymorphic_allocator<void*>(&this->upstream_)};
  GuardHandler handler_ = abort_on_guard_fault;
  std::size_t live_ = 0;
  std::size_t peak_ = 0;
};

using GuardPool = BasicGuardPool<false>;
using GuardPoolFifo = BasicGuardPool<true>;

// `struct Bullet : GuardPooled<Bullet>` puts `new Bullet` on a pool of its own. Not thread-safe.
// A DLL may have a pool of its own. A block that it deletes joins that pool, which is safe, but
// then only the sum of the pools' live counts is right.
template <class T, class Pool = GuardPool>
struct GuardPooled {
  static Pool& pool() {
    // Never destroyed, so that static objects can still delete theirs at exit.
    static Pool* const instance = new Pool(sizeof(T), alignof(T), std::pmr::new_delete_resource());
    return *instance;
  }

  static void* operator new(std::size_t bytes) {
    return pool().allocate(bytes, plain_alignment(bytes));
  }
  static void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return pool().allocate(bytes, static_cast<std::size_t>(alignment));
  }
  static void operator delete(void* block, std::size_t bytes) {
    pool().deallocate(block, bytes, plain_alignment(bytes));
  }
  static void operator delete(void* block, std::size_t bytes, std::align_val_t alignment) {
    pool().deallocate(block, bytes, static_cast<std::size_t>(alignment));
  }

 private:
  // A larger, derived class may need more alignment than T.
  static std::size_t plain_alignment(std::size_t bytes) {
    return bytes <= sizeof(T) ? alignof(T) : alignof(std::max_align_t);
  }
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
