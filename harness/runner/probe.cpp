#include "runner/probe.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

#include "particlebench/bench/measuring.hpp"

namespace particlebench::bench {
namespace {

constexpr int add_steps = 2800;
constexpr int multiply_steps = 2100;
constexpr double steady_margin = 1.05;
constexpr double bins_per_log = 200;  // half a percent each

// Obscuring keeps each value in a register of its own, and the loops as they are written.
PARTICLEBENCH_INLINE void add_to_each(std::uint64_t step, auto&... sums) {
  ((sums += step), ...);
  (obscure(sums), ...);
}

void independent_adds() {
  std::uint64_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, step = 3;
  // Some cores add a constant without an execution unit.
  obscure(step);
  PARTICLEBENCH_UNROLL_BY(4)
  for (int i = 0; i < 4 * add_steps; ++i) {
    add_to_each(step, a, b, c, d, e, f, g, h);
  }
  observe(a + b + c + d + e + f + g + h);
}

void dependent_multiplies() {
  std::uint64_t value = 3;
  obscure(value);
  PARTICLEBENCH_UNROLL_BY(4)
  for (int i = 0; i < 4 * multiply_steps; ++i) value *= value;
  observe(value);
}

double time_ns(void (*work)()) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

ProbeReading read_probe() {
  // The better of two, since an interrupt is no neighbour.
  const double before = time_ns(dependent_multiplies);
  const double adds = std::min(time_ns(independent_adds), time_ns(independent_adds));
  return reading_from(before, adds, time_ns(dependent_multiplies));
}

ProbeReading reading_from(double multiplies_before, double adds, double multiplies_after) {
  const double best = std::max(1.0, std::min(multiplies_before, multiplies_after));
  return {std::max(1.0, adds) / best, best / (4 * multiply_steps),
          std::max(multiplies_before, multiplies_after) <= steady_margin * best};
}

void ProbeFloor::add(double crowding) {
  ++histogram_[static_cast<int>(std::lround(std::log(crowding) * bins_per_log))];
}

std::optional<double> ProbeFloor::value() const {
  const auto between = [&](int first, int last) {
    std::uint64_t count = 0;
    for (auto at = histogram_.lower_bound(first); at != histogram_.upper_bound(last); ++at)
      count += at->second;
    return count;
  };
  for (const auto& [bin, count] : histogram_) {
    const std::uint64_t pile = between(bin - 1, bin + 1);
    // Evenly spread readings would put an eighth of those nearby into these three bins.
    const bool sharp = pile >= 24 && 3 * pile >= between(bin - 12, bin + 12) && 3 * count >= pile;
    // A steady neighbour makes a pile too, but pauses now and then.
    const bool lowest = between(std::numeric_limits<int>::min(), bin - 12) <= 2 + pile / 500;
    if (sharp && lowest) return std::exp(bin / bins_per_log);
  }
  return std::nullopt;
}

}  // namespace particlebench::bench
