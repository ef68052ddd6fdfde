// A stack of free blocks that keeps its links inside them. A block is at least a pointer wide, and
// is poisoned while it is on the stack.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstring>

#include "particlebench/detail/pools/poison.hpp"

namespace particlebench::detail {

class BlockStack {
 public:
  bool empty() const { return top_ == nullptr; }

  void push(void* block, std::size_t bytes) {
    assert(block != nullptr && block != top_ && "a null block, or one that was freed twice");
    void* const below = top_;
    unpoison(block, sizeof below);
    PARTICLEBENCH_MEMCPY(block, static_cast<const void*>(&below), sizeof below);
    poison(block, bytes);
    top_ = block;
  }

  void* pop(std::size_t bytes) {
    void* const block = top_;
    top_ = below(block);
    unpoison(block, bytes);
    return block;
  }

  // Walks the whole stack.
  std::size_t count() const {
    std::size_t blocks = 0;
    for (void* block = top_; block != nullptr; block = below(block)) ++blocks;
    return blocks;
  }

 private:
  // memcpy, since a block need not be aligned for a pointer.
  static void* below(void* block) {
    void* link = nullptr;
    unpoison(block, sizeof link);
    PARTICLEBENCH_MEMCPY(static_cast<void*>(&link), block, sizeof link);
    poison(block, sizeof link);
    return link;
  }

  void* top_ = nullptr;
};

}  // namespace particlebench::detail
