// Charles Bloom's "Fixed Restoring" small allocator from Oddworld: Stranger's Wrath. Each 16 KB
// page serves one size class and is handed out on demand. Blocks have no header, an empty page goes
// back for any class to use, and large requests pass upstream.
//
// We add a short stack of recently freed blocks for each class, so that churn touches no page
// header: those all lie 16 KB apart, and so fight over one cache set. The stacks are emptied by a
// long run of frees and before any new page is taken, so they never cost a page.
// Costs: rounding up to a class, and part-filled pages, which one survivor can pin.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>

#include "particlebench/allocators/size_class_table.hpp"
#include "particlebench/detail/size_class_pages.hpp"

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
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Recent& recent = recent_[size_class];
    if (recent.top == recent.bottom) [[unlikely]] {
      return allocate_from_pages(bytes, alignment, size_class);
    }
    void* const block = *--recent.top;
    detail::unpoison(block, table_.block_bytes(size_class));
    return block;
  }

  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Recent& recent = recent_[size_class];
    if (recent.top == recent.limit) [[unlikely]] {
      deallocate_to_pages(block, bytes, alignment, size_class);
      return;
    }
    *recent.top++ = block;
    detail::poison(block, table_.block_bytes(size_class));
  }

  // The peak also counts the blocks that were then on the stacks.
  AllocatorStats stats() const {
    return pages_.stats([this](std::size_t size_class) {
      return static_cast<std::size_t>(recent_[size_class].top - recent_[size_class].bottom);
    });
  }

 private:
  static constexpr std::size_t stack_blocks = 128;
  static constexpr std::size_t stack_bytes = stack_blocks * sizeof(void*);

  // With all three equal, as for no_class, every call takes the slow path.
  struct alignas(32) Recent {
    void** top = nullptr;
    void** bottom = nullptr;
    void** limit = nullptr;
  };

  [[gnu::noinline]] void* allocate_from_pages(std::size_t bytes, std::size_t alignment,
                                              std::size_t size_class) {
    if (size_class == SizeClassTable::no_class) return upstream_.pass_on(bytes, alignment);
    Recent& recent = recent_[size_class];
    if (recent.bottom == nullptr)
      recent.top = recent.bottom = static_cast<void**>(upstream_.allocate(stack_bytes));
    recent.limit = recent.bottom + stack_blocks;
    if (pages_.must_grow(size_class)) {
      for (std::size_t other = 0; other < SizeClassTable::max_classes; ++other) flush(other);
    }
    return pages_.allocate(size_class);
  }

  [[gnu::noinline]] void deallocate_to_pages(void* block, std::size_t bytes, std::size_t alignment,
                                             std::size_t size_class) {
    if (size_class == SizeClassTable::no_class) {
      upstream_.take_back(block, bytes, alignment);
      return;
    }
    // The stack stays shut until this class allocates again.
    flush(size_class);
    recent_[size_class].limit = recent_[size_class].bottom;
    pages_.deallocate(block, size_class);
  }

  void flush(std::size_t size_class) {
    Recent& recent = recent_[size_class];
    while (recent.top != recent.bottom) pages_.deallocate(*--recent.top, size_class);
  }

  std::array<Recent, SizeClassTable::max_classes + 1> recent_;
  SizeClassTable table_;
  detail::Upstream upstream_;
  detail::SizeClassPages pages_{table_, upstream_};
};

// The same allocator with a table fitted to a profile, such as `particlebench tune` prints.
class TunedSizeClassAllocator : public SizeClassAllocator {
 public:
  explicit TunedSizeClassAllocator(
      std::span<const std::uint16_t> classes = strangers_wrath_size_classes,
      std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : SizeClassAllocator(classes, upstream) {}
};

}  // namespace particlebench
