// The pool that the 2004 article proposed and never built: the links sit inside the nodes, and a
// node is on either the live list or the free list. One link is enough, because update always
// knows the node before the one that dies.
// Costs: a pointer to follow for each update. Never shrinks.
// Keeps: order and addresses.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

#include "particlebench/allocators/free_list_pool.hpp"
#include "particlebench/concepts.hpp"

namespace particlebench {

template <class P>
class FreeList {
  static_assert(std::is_trivially_destructible_v<P>);

 public:
  using value_type = P;
  static constexpr Traits traits{.keeps_order = true, .stable_addresses = true};

  bool spawn(const P& particle) {
    *tail_ = new (nodes_.allocate()) Node{nullptr, particle};
    tail_ = &(*tail_)->next;
    ++size_;
    return true;
  }

  void update(auto kernel) {
    Node** link = &head_;
    while (Node* node = *link) {
      if (kernel(node->particle)) [[likely]] {
        link = &node->next;
      } else {
        *link = node->next;
        nodes_.deallocate(node);
        --size_;
      }
    }
    tail_ = link;
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (const Node* node = head_; node != nullptr; node = node->next) visit(node->particle);
  }

 private:
  struct Node {
    Node* next;
    P particle;
  };

  FreeListPool nodes_{sizeof(Node), alignof(Node)};
  Node* head_ = nullptr;
  Node** tail_ = &head_;
  std::size_t size_ = 0;
};

}  // namespace particlebench
