// What the harness sees of an allocator: its type is erased here, once for a run of operations.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/detail/base/compiler.hpp"

namespace particlebench::bench {

// Requests ask for one of these: enough for a pointer or a double, or what malloc gives.
inline constexpr std::size_t pointer_alignment = 8;
inline constexpr std::size_t malloc_alignment = 16;

struct AllocatorOp {
  std::uint32_t slot : 31;  // where the block's address is kept
  std::uint32_t is_free : 1;
  std::uint32_t bytes;
};

struct AllocatorSetup {
  std::size_t parameter = 0;                     // the N of NAME:N, or 0
  std::size_t largest_bytes = 0;                 // the largest request that will come
  std::span<const std::uint16_t> tuned_classes;  // fitted to the requests that will come
  std::size_t peak_bytes = 0;                    // live at once, each rounded up to the alignment
  std::size_t alignment = pointer_alignment;
  std::pmr::memory_resource* upstream = nullptr;

  PARTICLEBENCH_INLINE std::size_t parameter_or(std::size_t fallback) const {
    return parameter != 0 ? parameter : fallback;
  }
  PARTICLEBENCH_INLINE std::pmr::memory_resource* upstream_or_default() const {
    return upstream != nullptr ? upstream : std::pmr::get_default_resource();
  }
};

// Throws std::bad_alloc, which code that is built without exceptions cannot.
[[noreturn]] void report_out_of_memory();

class AllocatorDriver {
 public:
  virtual ~AllocatorDriver() = default;
  virtual void play(std::span<const AllocatorOp> ops, void** slots, std::size_t alignment) = 0;
  virtual std::optional<AllocatorStats> stats() const = 0;
  // For an arena, when nothing is live.
  virtual void reset() {}
  // False if it has no such member.
  virtual bool trim() { return false; }
};

// A pool of one block size is called as a game would call it: with no size, and so with no check.
template <class A>
concept OneSizePool = requires(A& pool, void* block) {
  { pool.allocate() } -> std::same_as<void*>;
  pool.deallocate(block);
};

template <class A>
class DriverFor final : public AllocatorDriver {
 public:
  template <class... Arguments>
  explicit DriverFor(const Arguments&... arguments) : allocator_(arguments...) {}

  void play(std::span<const AllocatorOp> ops, void** slots, std::size_t alignment) override {
    alignment == malloc_alignment ? play_at<malloc_alignment>(ops, slots)
                                  : play_at<pointer_alignment>(ops, slots);
  }

  std::optional<AllocatorStats> stats() const override {
    if constexpr (requires {
                    { allocator_.stats() } -> std::same_as<AllocatorStats>;
                  }) {
      return allocator_.stats();
    } else {
      return std::nullopt;
    }
  }

  void reset() override {
    if constexpr (requires { allocator_.reset(); }) allocator_.reset();
  }

  bool trim() override {
    if constexpr (requires { allocator_.trim(); }) allocator_.trim();
    return requires { allocator_.trim(); };
  }

 private:
  // A constant, as it is in a game's calls.
  template <std::size_t Alignment>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void play_at(std::span<const AllocatorOp> ops,
                                                            void** slots) {
    for (const AllocatorOp op : ops) {
      if (op.is_free) {
        deallocate(slots[op.slot], op.bytes, Alignment);
      } else {
        void* const block = allocate(op.bytes, Alignment);
        if (block == nullptr) report_out_of_memory();
        // Nobody allocates without writing, and this is where a cold block costs.
        *static_cast<volatile char*>(block) = 1;
        slots[op.slot] = block;
      }
    }
  }

  void* allocate(std::size_t bytes, std::size_t alignment) {
    if constexpr (OneSizePool<A>) {
      return allocator_.allocate();
    } else {
      return allocator_.allocate(bytes, alignment);
    }
  }

  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    if constexpr (OneSizePool<A>) {
      allocator_.deallocate(block);
    } else {
      allocator_.deallocate(block, bytes, alignment);
    }
  }

  A allocator_;
};

}  // namespace particlebench::bench
