// From a cell's samples to its ratios, ranks and winner. Nothing else decides these.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/ratio.hpp"

namespace particlebench::bench {

struct Standing {
  // For a case that was timed. A ratio is missing if the other case was not.
  double total_ns = 0;
  std::optional<Ratio> to_baseline, to_swap_vector, to_update_only, to_first_build, noise_floor;
  double speed_shift = 0;
  Samples baseline_samples;

  // What a memory budget has to cover.
  std::optional<std::uint64_t> memory_bytes;

  // For a row that did all of the work, among those of its build.
  std::uint64_t rank = 0;
  bool qualifies = false;
  bool winner = false;
  bool tied_with_winner = false;

  // The ratio, or the plain time if the baseline failed.
  Ratio speed() const { return to_baseline.value_or(Ratio{.value = total_ns}); }
};

// One for each of the cell's cases.
std::vector<Standing> analyse(const Sweep& sweep, const PlannedCell& planned,
                              const std::vector<CaseOutcome>& outcomes);

}  // namespace particlebench::bench
