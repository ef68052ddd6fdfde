// The pool that the 2004 article proposed and never built: the links sit inside the nodes, and a
// node is on either the live list or the free list. One link is enough, because update always
// knows the node before the one that dies.
// Costs: a pointer to follow for each update. Never shrinks.
// Keeps: order and addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/pools/node_pool.hpp"

namespace particlebench {

template <class P>
class FreeList : public detail::FilterBase<FreeList<P>, P> {
  static_assert(std::is_trivially_destructible_v<P>,
                "a free list runs no destructor. Use ListOfObjects for this type");

 public:
  static constexpr Traits traits{.keeps_order = true, .stable_addresses = true};

  FreeList() = default;
  FreeList(FreeList&& other) noexcept { *this = std::move(other); }
  FreeList& operator=(FreeList&& other) noexcept {
    this->guard() = std::move(other.guard());
    nodes_ = std::move(other.nodes_);
    Node** const tail = std::exchange(other.tail_, &other.head_);
    head_ = std::exchange(other.head_, nullptr);
    tail_ = head_ == nullptr ? &head_ : tail;
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    *tail_ = new (nodes_.allocate()) Node{nullptr, particle};
    tail_ = &(*tail_)->next;
    ++size_;
    return true;
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (const Node* node = head_; node != nullptr; node = node->next) visit(node->particle);
  }

 private:
  friend detail::FilterBase<FreeList, P>;

  void filter(auto lives) {
    Node** link = &head_;
    while (Node* node = *link) {
      if (lives(node->particle)) [[likely]] {
        link = &node->next;
      } else {
        *link = node->next;
        nodes_.deallocate(node);
        --size_;
      }
    }
    tail_ = link;
  }

  struct Node {
    Node* next;
    P particle;
  };

  detail::NodePool<Node> nodes_;
  Node* head_ = nullptr;
  Node** tail_ = &head_;
  std::size_t size_ = 0;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
