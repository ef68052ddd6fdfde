// The nodes of a free list. The pool cannot move, so it is made on first use and held by pointer.
#pragma once

#include <cstddef>
#include <memory>

#include "particlebench/allocators/free_list_pool.hpp"

namespace particlebench::detail {

template <class Node>
class NodePool {
 public:
  void* allocate() {
    if (!pool_) [[unlikely]] {
      make_pool();
    }
    return pool_->allocate();
  }

  void deallocate(Node* node) { pool_->deallocate(node); }

 private:
  [[gnu::noinline]] void make_pool() {
    pool_ = std::make_unique<FreeListPool>(sizeof(Node), alignof(Node));
  }

  std::unique_ptr<FreeListPool> pool_;
};

}  // namespace particlebench::detail
