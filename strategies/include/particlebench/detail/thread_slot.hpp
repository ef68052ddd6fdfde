// A small number for each running thread. A thread that ends hands its number to a later one.
#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace particlebench::detail {

class ThreadSlot {
 public:
  static constexpr std::size_t count = 64;
  static constexpr std::size_t none = count;

  // `none` until claim() has found one.
  static std::size_t current() { return current_; }

  // `none` if all are taken, or if this thread is ending.
  static std::size_t claim() {
    if (current_ != none || ended_) return current_;
    std::uint64_t taken = taken_.load();
    do {
      if (~taken == 0) return none;
    } while (!taken_.compare_exchange_weak(taken, taken | (taken + 1)));
    current_ = static_cast<std::size_t>(std::countr_one(taken));
    thread_local const ThreadSlot releases_at_thread_end;
    return current_;
  }

 private:
  ~ThreadSlot() {
    taken_ &= ~(std::uint64_t{1} << current_);
    current_ = none;
    ended_ = true;
  }

  static inline std::atomic<std::uint64_t> taken_ = 0;
  static inline thread_local std::size_t current_ = none;
  static inline thread_local bool ended_ = false;
};

}  // namespace particlebench::detail
