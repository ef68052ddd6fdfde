// Updates an array where it lies, and moves its survivors to the front.
#pragma once

#include <cstddef>
#include <iterator>
#include <span>
#include <utility>

#include "particlebench/detail/base/remove.hpp"
#include "particlebench/detail/lanes/array_pass.hpp"

namespace particlebench::detail {

template <class Array>
concept Contiguous =
    requires(Array& array) { std::data(array), std::size(array); } || requires(Array& array) {
      { std::begin(array) } -> std::contiguous_iterator;
    };

template <class Array>
auto span_of(Array& array) {
  if constexpr (requires { std::data(array), std::size(array); }) {
    return std::span(std::data(array), static_cast<std::size_t>(std::size(array)));
  } else {
    return std::span(std::begin(array), std::end(array));
  }
}

PARTICLEBENCH_INLINE auto shape_of(auto& array) {
  return std::pair(span_of(array).data(), span_of(array).size());
}

template <class Array>
concept Shrinks = requires(Array& array) { array.pop_back(); };

// If a kernel throws, the caller never learns how many survived. An array that cannot be cut must
// then still hold each particle once, so the dead change places with the living.
template <class Array, class P, class Kernel>
concept KeepsDead = !Shrinks<Array> && !KernelTakesPacks<P, Kernel>;

template <bool KeepDead, class P>
PARTICLEBENCH_INLINE void fill_hole(P& hole, P& survivor) {
  if constexpr (KeepDead) {
    P dead = std::move(hole);
    overwrite(hole, std::move(survivor));
    overwrite(survivor, std::move(dead));
  } else {
    overwrite(hole, std::move(survivor));
  }
}

// Returns how many survive. moved(hole, last) hears of each death, after the last has filled it.
template <class Pass, bool KeepDead = false, class P>
PARTICLEBENCH_INLINE std::size_t advance_unordered(std::span<P> particles, auto& kernel,
                                                   auto& write, auto& report, auto moved) {
  std::size_t count = particles.size();
  Pass::run_unordered(particles.data(), count, kernel, write, [&](std::size_t dead) {
    report(std::as_const(particles[dead]));
    if (dead != --count) fill_hole<KeepDead>(particles[dead], particles[count]);
    moved(dead, count);
  });
  return count;
}

// Each run of survivors moves in one copy.
template <class Pass, bool KeepDead, class P>
PARTICLEBENCH_INLINE std::size_t advance_in_order(std::span<P> particles, auto& kernel, auto& write,
                                                  auto& report) {
  P* const first = particles.data();
  P* kept = first;
  P* run = first;
  const auto keep_until = [&](P* last) {
    while (KeepDead && kept != run && run != last) fill_hole<KeepDead>(*kept++, *run++);
    kept = kept == run ? last : move_down(run, last, kept);
  };
  Pass::run_forwards(first, particles.size(), kernel, write, [&](std::size_t dead) {
    report(std::as_const(first[dead]));
    keep_until(first + dead);
    run = first + dead + 1;
  });
  keep_until(first + particles.size());
  return static_cast<std::size_t>(kept - first);
}

// Also stops the program after a call that has changed the array's size or place.
template <class Array>
struct WatchingArray : FirstException {
  explicit WatchingArray(Array& watched) : array(watched) {}

  PARTICLEBENCH_INLINE void run(auto step) {
    FirstException::run(step);
    if (shape_of(array) != shape) stop_at_change();
  }

  Array& array;
  decltype(shape_of(array)) shape = shape_of(array);
};

// Leaves the array valid if an exception passes.
template <class Array>
struct CutOnThrow {
  PARTICLEBENCH_INLINE ~CutOnThrow() {
    if (!needed) return;
    if constexpr (Shrinks<Array>) {
      while (span_of(array).size() > survivors) array.pop_back();
    } else {
      abort_with(
          "a draw or on_death threw during an update in place, and an array with no pop_back "
          "cannot be cut to its survivors");
    }
  }
  Array& array;
  std::size_t survivors = 0;
  bool needed = false;
};

template <class Pass, bool InOrder, class Array, class Kernel, class Writer, class OnDeath>
PARTICLEBENCH_INLINE std::size_t advance_in_place(Array& array, Kernel& given_kernel, Writer given,
                                                  OnDeath& on_death) {
  const auto particles = span_of(array);
  using P = typename decltype(particles)::element_type;
  Pass::template require<P, Kernel, Writer>();
  WatchingArray<Array> failure(array);
  auto kernel = kernel_for<Pass, P>(std::move(given_kernel), failure);
  auto write = writer_in<Pass, P>(given, failure);
  UpdateGuard guard;
  auto report = reporter_for<P>(on_death, [&array] { return shape_of(array); }, guard);

  constexpr bool keep_dead = KeepsDead<Array, P, Kernel>;
  const auto advance = [&](auto& fused_write) PARTICLEBENCH_INLINE_LAMBDA {
    if constexpr (InOrder) {
      return advance_in_order<Pass, keep_dead>(particles, kernel, fused_write, report);
    } else {
      return advance_unordered<Pass, keep_dead>(particles, kernel, fused_write, report,
                                                IgnoreDeaths{});
    }
  };
  CutOnThrow<Array> cut{array};
  if constexpr (WriterTakesPacks<P, Writer> && !KernelTakesPacks<P, Kernel>) {
    DrawNothing later;
    cut.survivors = advance(later);
    Pass::draw_array(particles.data(), cut.survivors, write);
  } else {
    cut.survivors = advance(write);
  }
  cut.needed = !keep_dead;
  if constexpr (Reports<OnDeath>) cut.needed |= report.failure.happened();
  failure.rethrow();
  report.finish();
  cut.needed = false;
  return cut.survivors;
}

}  // namespace particlebench::detail
