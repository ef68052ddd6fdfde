// Floats that the jobs of one pass may all lower or raise.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <limits>
#include <utility>

#include "particlebench/detail/base/compiler.hpp"

namespace particlebench::detail {

struct Box {
  static constexpr float largest = std::numeric_limits<float>::max();
  float low[3]{largest, largest, largest};
  float high[3]{-largest, -largest, -largest};
};

// What a checked kernel adds to every Bounds. Some Bounds share one.
using StandInBoxes = std::array<Box, 8>;

// While one exists, this thread adds to a Bounds atomically, or to a stand-in, or both. A DLL has
// its own mode, so a kernel must not pass a shared Bounds to a function in another one.
class AddingMode {
 public:
  AddingMode() = default;
  AddingMode(StandInBoxes& boxes, bool for_real) : stand_ins_(&boxes), for_real_(for_real) {}
  AddingMode(const AddingMode&) = delete;
  ~AddingMode() { now = outer_; }

  // Calls widen(the Bounds or its stand-in).
  PARTICLEBENCH_INLINE void add_to(auto& bounds, auto widen) const {
    if (for_real_) widen(bounds);
    if (stand_ins_ != nullptr)
      widen((*stand_ins_)[reinterpret_cast<std::uintptr_t>(&bounds) / sizeof(Box) %
                          stand_ins_->size()]);
  }

  static inline constinit thread_local const AddingMode* now = nullptr;

 private:
  StandInBoxes* stand_ins_ = nullptr;
  bool for_real_ = true;
  const AddingMode* outer_ = std::exchange(now, this);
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
