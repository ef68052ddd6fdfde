// Floats that the jobs of one pass may all lower or raise.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "particlebench/detail/base/compiler.hpp"

namespace particlebench::detail {

// What this thread does with a point that is added to a Bounds. It is worth locking only in a share
// of a pass, and is ignored while a kernel runs on copies. A DLL has its own mode, so a kernel must
// not pass a shared Bounds to a function in another one.
enum class Adding : std::uint8_t { plainly, among_threads, not_at_all };

class AddingMode {
 public:
  explicit AddingMode(Adding mode) : outer_(std::exchange(now, mode)) {}
  AddingMode(const AddingMode&) = delete;
  ~AddingMode() { now = outer_; }

  static inline constinit thread_local Adding now = Adding::plainly;

 private:
  Adding outer_;
};

// Stores the value for as long as beats(value, what is there).
PARTICLEBENCH_INLINE void improve_shared(float& shared, float value, auto beats) {
#ifdef __cpp_lib_atomic_ref
  const std::atomic_ref<float> atomic(shared);
#else
  // Apple's library has no std::atomic_ref.
  static_assert(sizeof(std::atomic<float>) == sizeof(float) &&
                std::atomic<float>::is_always_lock_free);
  auto& atomic = reinterpret_cast<std::atomic<float>&>(shared);
#endif
  float seen = atomic.load(std::memory_order_relaxed);
  while (beats(value, seen) &&
         !atomic.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}

}  // namespace particlebench::detail
