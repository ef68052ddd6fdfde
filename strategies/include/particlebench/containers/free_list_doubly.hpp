// FreeList with a second link, as in the pools that the 2004 article had seen. It shows what the
// link costs: a pointer more in each node, and a write to the next node at each death.
// Keeps: order and addresses.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

#include "particlebench/allocators/free_list_pool.hpp"
#include "particlebench/concepts.hpp"

namespace particlebench {

template <class P>
class FreeListDoubly {
  static_assert(std::is_trivially_destructible_v<P>);

 public:
  using value_type = P;
  static constexpr Traits traits{.keeps_order = true, .stable_addresses = true};

  bool spawn(const P& particle) {
    Links* const node = new (nodes_.allocate()) Node{{&ends_, ends_.previous}, particle};
    ends_.previous->next = node;
    ends_.previous = node;
    ++size_;
    return true;
  }

  void update(auto kernel) {
    for (Links* next = ends_.next; next != &ends_;) {
      auto* const node = static_cast<Node*>(next);
      next = node->next;
      if (!kernel(node->particle)) [[unlikely]] {
        node->previous->next = next;
        next->previous = node->previous;
        nodes_.deallocate(node);
        --size_;
      }
    }
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (const Links* node = ends_.next; node != &ends_; node = node->next) {
      visit(static_cast<const Node*>(node)->particle);
    }
  }

 private:
  struct Links {
    Links* next;
    Links* previous;
  };
  struct Node : Links {
    P particle;
  };

  FreeListPool nodes_{sizeof(Node), alignof(Node)};
  Links ends_{&ends_, &ends_};
  std::size_t size_ = 0;
};

}  // namespace particlebench
