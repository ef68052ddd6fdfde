// Update writes the survivors to a back buffer and then flips, so other threads can read a whole
// frame meanwhile. The design is from GLPeas' postmortem of Carcophony.
// Costs: twice the memory, and a copy of every particle each frame. Update waits for a reader that
// is still on the frame before the last.
// Keeps: order.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <span>
#include <thread>
#include <vector>

#include "particlebench/concepts.hpp"
#include "particlebench/detail/stable_remove.hpp"

namespace particlebench {

template <class P>
class DoubleBuffer {
 public:
  using value_type = P;
  static constexpr Traits traits{.keeps_order = true};

  bool spawn(const P& particle) {
    newborns_.push_back(particle);
    return true;
  }

  void update(auto kernel) {
    const std::size_t front = front_.load(std::memory_order_relaxed);
    Buffer& back = buffers_[1 - front];
    while (back.readers.load() != 0) std::this_thread::yield();
    if (back.slots.size() < size()) back.slots.resize(size());
    P* const first = back.slots.data();
    const std::span<const P> previous = current();
    P* last = std::copy(previous.begin(), previous.end(), first);
    last = std::copy(newborns_.begin(), newborns_.end(), last);
    back.size =
        static_cast<std::size_t>(detail::update_and_stable_remove(first, last, kernel) - first);
    newborns_.clear();
    front_.store(1 - front);
  }

  // Calls reader(std::span<const P>) with the last finished frame. Any thread may call this; all
  // other members belong to the thread that updates.
  void read_frame(auto reader) const {
    while (true) {
      const std::size_t front = front_.load();
      const Reading reading(buffers_[front].readers);
      // Had it flipped before we were counted, update might be writing this buffer already.
      if (front_.load() == front) {
        reader(buffers_[front].frame());
        return;
      }
    }
  }

  std::size_t size() const { return current().size() + newborns_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : current()) visit(particle);
    for (const P& particle : newborns_) visit(particle);
  }

 private:
  struct Buffer {
    std::span<const P> frame() const { return {slots.data(), size}; }
    std::vector<P> slots;
    std::size_t size = 0;
    mutable std::atomic<int> readers = 0;
  };

  struct Reading {
    explicit Reading(std::atomic<int>& count) : readers(count) { ++readers; }
    ~Reading() { --readers; }
    std::atomic<int>& readers;
  };

  std::span<const P> current() const {
    return buffers_[front_.load(std::memory_order_relaxed)].frame();
  }

  std::array<Buffer, 2> buffers_;
  std::atomic<std::size_t> front_ = 0;
  std::vector<P> newborns_;
};

}  // namespace particlebench
