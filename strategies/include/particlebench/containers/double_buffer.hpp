// Update writes the survivors to a back buffer and then flips, so other threads can read a whole
// frame meanwhile. The design is from GLPeas' postmortem of Carcophony.
// Costs: twice the memory, and a copy of every particle each frame. Update waits for a reader that
// is still on the frame before the last.
// A dead particle is destroyed as its update ends, or in the next if a reader still has its frame.
// Keeps: order.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <span>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/remove.hpp"

namespace particlebench {

template <class P>
class DoubleBuffer : public detail::FilterBase<DoubleBuffer<P>, P> {
 public:
  static constexpr Traits traits{.keeps_order = true};

  DoubleBuffer() = default;

  // No thread may be reading either of the two.
  DoubleBuffer(DoubleBuffer&& other) noexcept { *this = std::move(other); }
  DoubleBuffer& operator=(DoubleBuffer&& other) noexcept {
    this->guard() = std::move(other.guard());
    for (const std::size_t i : {0U, 1U}) buffers_[i].slots = std::move(other.buffers_[i].slots);
    front_ = other.front_.load();
    newborns_ = std::move(other.newborns_);
    return *this;
  }

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    newborns_.push_back(particle);
    return true;
  }

  // Calls reader(std::span<const P>) with the last finished frame. Any thread may call this; all
  // other members belong to the thread that updates.
  void read_frame(auto reader) const {
    while (true) {
      const std::size_t front = front_.load();
      const Reading reading(buffers_[front].readers);
      // Had it flipped before we were counted, update might be writing this buffer already.
      if (front_.load() == front) {
        reader(std::span<const P>(buffers_[front].slots));
        return;
      }
    }
  }

  std::size_t size() const { return current().size() + newborns_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : current()) visit(particle);
    for (const P& particle : newborns_) visit(particle);
  }

  // The front buffer may be being read, so it grows when its turn comes.
  void reserve(std::size_t particles) {
    this->guard().assert_not_updating();
    detail::make_room(newborns_, particles - std::min(particles, current().size()));
  }

 private:
  friend detail::FilterBase<DoubleBuffer, P>;

  void filter(auto lives) {
    const std::size_t front = front_.load(std::memory_order_relaxed);
    Buffer& back = buffers_[1 - front];
    while (back.readers.load() != 0) std::this_thread::yield();
    back.slots.clear();
    detail::make_room(back.slots, size());
    append(back.slots, current());
    append(back.slots, newborns_);
    P* const first = back.slots.data();
    detail::shorten(back.slots, detail::update_and_stable_remove(first, first + size(), lives));
    newborns_.clear();
    front_.store(1 - front);
    if constexpr (!std::is_trivially_destructible_v<P>) {
      if (buffers_[front].readers.load() == 0) buffers_[front].slots.clear();
    }
  }

  struct Buffer {
    std::vector<P> slots;
    mutable std::atomic<int> readers = 0;
  };

  struct Reading {
    explicit Reading(std::atomic<int>& count) : readers(count) { ++readers; }
    ~Reading() { --readers; }
    std::atomic<int>& readers;
  };

  const std::vector<P>& current() const {
    return buffers_[front_.load(std::memory_order_relaxed)].slots;
  }

  static void append(std::vector<P>& to, const std::vector<P>& more) {
    if constexpr (std::is_copy_assignable_v<P>) {
      to.insert(to.end(), more.begin(), more.end());
    } else {
      for (const P& particle : more) to.push_back(particle);
    }
  }

  std::array<Buffer, 2> buffers_;
  std::atomic<std::size_t> front_ = 0;
  std::vector<P> newborns_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
