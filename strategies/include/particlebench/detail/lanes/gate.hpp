// Decides whether a kernel or a draw runs in packs. They are only an optimisation, so it must pass
// three tests, and runs one particle at a time from when it fails one:
//
// 1. It asks nothing of a pack that a pack cannot do. See spoilt_lanes, which every pass looks at.
// 2. It has no side effects. See purity.hpp.
// 3. A pack gives what its lone particles give, at first and now and then. See comparison.hpp.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <utility>

#include "particlebench/detail/base/obstacle.hpp"
#include "particlebench/detail/base/purity.hpp"
#include "particlebench/detail/base/shared_floats.hpp"
#include "particlebench/detail/lanes/comparison.hpp"

namespace particlebench::detail {

inline namespace PARTICLEBENCH_TARGET {

// How many particles go by between comparisons. A thread has its own, so that it shares no memory.
struct Schedule {
#ifdef PARTICLEBENCH_CHECK
  static constexpr std::size_t all_compared = SIZE_MAX;
#else
  static constexpr std::size_t all_compared = 16384;
#endif
  // A group then costs the lightest kernel under 1% of its time.
  static constexpr std::ptrdiff_t longest_gap = 1 << 19;

  std::size_t wanted() const {
    return compares_closely_at_first && compared < all_compared ? all_compared - compared : 1;
  }

  void note(std::size_t particles) {
    compared += particles;
    if (compared == 0 || wanted() > 1) return;
    gap = compares_closely_at_first ? std::min(gap + gap / 4, longest_gap) : longest_gap;
    credit = gap;
  }

  std::ptrdiff_t credit = -1;
  std::ptrdiff_t gap = 1024;
  std::size_t compared = 0;
};

PARTICLEBENCH_COLD PARTICLEBENCH_NOINLINE inline void announce(const char* what, const char* fields,
                                                               const char* difference) {
  std::fprintf(
      stderr,
      "particlebench: a %s for the fields (%s) runs one particle at a time from now on: %s\n", what,
      fields, *difference != 0 ? difference : inexpressible_advice);
#ifdef PARTICLEBENCH_CHECK
  if (*difference != 0) abort_with("a checked build stops at that");
#endif
}

// For a kernel F, or with a Vertex, a draw.
template <class P, class F, class... Vertex>
class Gate {
 public:
  // For a pass over `count` particles. If it says no, reconsider has the last word.
  PARTICLEBENCH_INLINE static bool lets_by(std::size_t count) {
    return (schedule.credit -= static_cast<std::ptrdiff_t>(count)) >= 0 &&
           found() == Obstacle::none;
  }

  // sample(n, group, compare) fills the group with the nth few particles, and calls compare(F). It
  // returns false past the last.
  static bool reconsider(std::size_t count, auto sample) noexcept {
    schedule.credit = -1;
    if (obstacle() != Obstacle::none) return false;
    const AddingMode mode(Adding::not_at_all);
    const std::size_t wanted = schedule.wanted();
    const std::size_t start =
        wanted > 1 ? 0 : schedule.compared * 2654435761U % (count / group_slots + 1);
    std::size_t compared = 0;
    const auto visit = [&](std::size_t nth) {
      Group<P> group;
      const bool exists = sample(nth, group, [&](const F& function) { compare(function, group); });
      compared += group.size;
      return exists && compared < wanted && found() == Obstacle::none;
    };
    for (std::size_t nth = start; visit(nth);) ++nth;
    for (std::size_t nth = 0; nth < start && compared < wanted && visit(nth);) ++nth;
    schedule.note(compared);
    return found() == Obstacle::none;
  }

  static Obstacle obstacle() {
    if (found() == Obstacle::none && !is_pure<P, F, Vertex...>())
      latest_obstacle = known = Obstacle::side_effects;
    return found();
  }

  PARTICLEBENCH_COLD PARTICLEBENCH_NOINLINE static void close(const char* difference = "") {
    const Obstacle reason =
        std::exchange(spoilt_lanes, 0U) != 0 ? Obstacle::inexpressible : Obstacle::differs;
    latest_obstacle = reason;
    if (known.exchange(reason) == Obstacle::none)
      announce(sizeof...(Vertex) == 0 ? "kernel" : "draw", ParticlebenchFields<P>::names,
               difference);
  }

 private:
  PARTICLEBENCH_INLINE static Obstacle found() { return known.load(std::memory_order_relaxed); }

  PARTICLEBENCH_NOINLINE static void compare(const F& function, Group<P>& group) {
    if (group.size == 0) return;
    std::fill(group.at + group.size, group.at + group_slots, group.at[0]);
    for (std::size_t first = 0; first < group.size; first += pack_lanes) {
      Text difference;
      const bool agrees = Comparison<P, Vertex...>(function, group.at + first).agrees(difference);
      if (!agrees || spoilt_lanes != 0) return close(difference.letters);
    }
  }

  static inline constinit std::atomic<Obstacle> known = Obstacle::none;
  static inline constinit thread_local Schedule schedule{};
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
