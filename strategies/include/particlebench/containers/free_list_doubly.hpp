// FreeList with a second link, as in the pools that the 2004 article had seen. It shows what the
// link costs: a pointer more in each node, and a write to the next node at each death.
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
class FreeListDoubly : public detail::FilterBase<FreeListDoubly<P>, P> {
  static_assert(std::is_trivially_destructible_v<P>,
                "a free list runs no destructor. Use ListOfObjects for this type");

 public:
  static constexpr Traits traits{.keeps_order = true, .stable_addresses = true};

  FreeListDoubly() = default;
  FreeListDoubly(FreeListDoubly&& other) noexcept { *this = std::move(other); }
  FreeListDoubly& operator=(FreeListDoubly&& other) noexcept {
    this->guard() = std::move(other.guard());
    nodes_ = std::move(other.nodes_);
    size_ = std::exchange(other.size_, 0);
    const Links theirs = std::exchange(other.ends_, {&other.ends_, &other.ends_});
    ends_ = size_ == 0 ? Links{&ends_, &ends_} : theirs;
    ends_.next->previous = ends_.previous->next = &ends_;
    return *this;
  }

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    Links* const node = new (nodes_.allocate()) Node{{&ends_, ends_.previous}, particle};
    ends_.previous->next = node;
    ends_.previous = node;
    ++size_;
    return true;
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (const Links* node = ends_.next; node != &ends_; node = node->next) {
      visit(static_cast<const Node*>(node)->particle);
    }
  }

 private:
  friend detail::FilterBase<FreeListDoubly, P>;

  void filter(auto lives) {
    for (Links* next = ends_.next; next != &ends_;) {
      auto* const node = static_cast<Node*>(next);
      next = node->next;
      if (!lives(node->particle)) [[unlikely]] {
        node->previous->next = next;
        next->previous = node->previous;
        nodes_.deallocate(node);
        --size_;
      }
    }
  }

  struct Links {
    Links* next;
    Links* previous;
  };
  struct Node : Links {
    P particle;
  };

  detail::NodePool<Node> nodes_;
  Links ends_{&ends_, &ends_};
  std::size_t size_ = 0;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
