// Charles Bloom's "Fixed Restoring" small allocator from Oddworld: Stranger's Wrath. Each 16 KB
// page serves one size class and is handed out on demand. Blocks have no header, an empty page goes
// back for any class to use, and larger requests pass upstream.
//
// We add a short stack of free blocks for each class, so that churn touches no page header: those
// all lie 16 KB apart, and so fight over one cache set. A long run of frees empties a stack. Up to
// 4 MiB of empty pages are kept for the next burst, until trim(). We also serve blocks of up to
// 256 KiB, which engines ask for often, from free lists that keep up to 16 MiB.
// Costs: rounding up to a class, and part-filled pages, which one survivor can pin.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/allocators/size_class_table.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/medium_blocks.hpp"
#include "particlebench/detail/pools/size_class_pages.hpp"

namespace particlebench {

class SizeClassAllocator {
 public:
  explicit SizeClassAllocator(
      std::span<const std::uint16_t> classes = default_size_classes,
      std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : table_(classes), upstream_(upstream) {}

  ~SizeClassAllocator() {
    for (const Recent& recent : recent_) {
      if (recent.bottom != nullptr)
        upstream_.deallocate(static_cast<void*>(recent.bottom), stack_bytes);
    }
  }

  void* allocate(std::size_t bytes, std::size_t alignment) {
    if (is_medium(bytes, alignment)) {
      const auto size = detail::MediumClass::of(bytes);
      return medium_.has_idle(size) ? medium_.allocate(size) : allocate_slowly(bytes, alignment);
    }
    const std::size_t size_class = table_.class_for(bytes, alignment);
    if (stacked(size_class) == 0) [[unlikely]] {
      return allocate_slowly(bytes, alignment);
    }
    return pop(size_class);
  }

  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    assert(block != nullptr);
    if (is_medium(bytes, alignment))
      return medium_.deallocate(block, detail::MediumClass::of(bytes));
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Recent& recent = recent_[size_class];
    detail::poison(block, table_.block_bytes(size_class));
    if (recent.top != recent.limit) [[likely]] {
      *recent.top++ = block;
      // It is the next to be handed out, and then written.
      detail::prefetch(block);
    } else if (size_class == SizeClassTable::no_class) {
      upstream_.take_back(block, bytes, alignment);
    } else {
      overflow(block, size_class);
    }
  }

  // Gives every empty page and idle block back upstream, as after unloading a level. It also does
  // so by itself before it lets a request fail.
  void trim() {
    flush_all();
    pages_.release_spare_pages();
    medium_.release_idle();
  }

  // The peak also counts the blocks that were then on the stacks.
  AllocatorStats stats() const {
    AllocatorStats stats = pages_.stats([this](std::size_t size_class) {
      return stacked(size_class) + static_cast<std::size_t>(std::ranges::count(
                                       delayed_, size_class, &Delayed::size_class));
    });
    medium_.add_to(stats);
    return stats;
  }

 protected:
  bool serves_medium_blocks_ = true;

 private:
  bool is_medium(std::size_t bytes, std::size_t alignment) const {
    if (bytes <= SizeClassTable::max_block_bytes) [[likely]] {
      return false;
    }
    return detail::MediumClass::serves(bytes, alignment) && serves_medium_blocks_;
  }

  static constexpr std::size_t stack_blocks = 128;
  static constexpr std::size_t stack_bytes = stack_blocks * sizeof(void*);

  // With all three equal, as for no_class, every call takes the slow path.
  struct alignas(32) Recent {
    void** top = nullptr;
    void** bottom = nullptr;
    void** limit = nullptr;
  };

  // A free that waits for its page's header to come from memory.
  struct Delayed {
    void* block = nullptr;
    std::size_t size_class = SizeClassTable::no_class;
  };

  void* pop(std::size_t size_class) {
    void* const block = *--recent_[size_class].top;
    detail::unpoison(block, table_.block_bytes(size_class));
    return block;
  }

  PARTICLEBENCH_NOINLINE void* allocate_slowly(std::size_t bytes, std::size_t alignment) {
    const auto attempt = [&] {
      if (is_medium(bytes, alignment)) return medium_.allocate(detail::MediumClass::of(bytes));
      const std::size_t size_class = table_.class_for(bytes, alignment);
      if (size_class == SizeClassTable::no_class) return upstream_.pass_on(bytes, alignment);
      refill(size_class);
      return pop(size_class);
    };
    return detail::with_second_try(attempt, [this] { trim(); });
  }

  void refill(std::size_t size_class) {
    Recent& recent = recent_[size_class];
    if (recent.bottom == nullptr)
      recent.top = recent.bottom = static_cast<void**>(upstream_.allocate(stack_bytes));
    recent.limit = recent.bottom + stack_blocks;
    if (pages_.wants_caches_back(size_class)) flush_all();
    // A stack of large blocks can hold whole pages without ever overflowing.
    for (std::size_t other = 0; pages_.must_grow(size_class) && table_.block_bytes(other) != 0;
         ++other) {
      if (stacked(other) * table_.block_bytes(other) > detail::SizeClassPages::page_bytes)
        flush(other);
    }
    if (pages_.must_grow(size_class)) medium_.make_way_for(detail::SizeClassPages::page_bytes);
    void** top = recent.top;
    pages_.take(size_class, false, [&top](void* block) { *top++ = block; });
    recent.top = top;
  }

  // Blocks that are freed at random would each pin a page, so then the stack stays shut until
  // the class allocates again.
  PARTICLEBENCH_NOINLINE void overflow(void* block, std::size_t size_class) {
    Recent& recent = recent_[size_class];
    if (recent.limit == recent.bottom || flush(size_class) > stack_blocks / 4) {
      recent.limit = recent.bottom;
      pages_.prefetch_header(block);
      complete(std::exchange(delayed_[delays_++ % delayed_.size()], {block, size_class}));
    } else {
      *recent.top++ = block;
    }
  }

  std::size_t stacked(std::size_t size_class) const {
    return static_cast<std::size_t>(recent_[size_class].top - recent_[size_class].bottom);
  }

  void complete(Delayed delayed) {
    if (delayed.block != nullptr) pages_.deallocate(delayed.block, delayed.size_class);
  }

  void flush_all() {
    for (std::size_t size_class = 0; size_class < SizeClassTable::max_classes; ++size_class)
      flush(size_class);
    for (Delayed& delayed : delayed_) complete(std::exchange(delayed, {}));
    pages_.note_caches_are_back();
  }

  std::size_t flush(std::size_t size_class) {
    Recent& recent = recent_[size_class];
    return pages_.deallocate({recent.bottom, std::exchange(recent.top, recent.bottom)}, size_class);
  }

  std::array<Recent, SizeClassTable::max_classes + 1> recent_;
  std::array<Delayed, 8> delayed_;
  std::size_t delays_ = 0;
  SizeClassTable table_;
  detail::Upstream upstream_;
  detail::SizeClassPages pages_{table_, upstream_};
  detail::MediumBlocks medium_{upstream_};
};

// As the article has it: the table that its game shipped, and anything larger passes upstream.
class TunedSizeClassAllocator : public SizeClassAllocator {
 public:
  explicit TunedSizeClassAllocator(
      std::span<const std::uint16_t> classes = strangers_wrath_size_classes,
      std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : SizeClassAllocator(classes, upstream) {
    serves_medium_blocks_ = false;
  }
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
