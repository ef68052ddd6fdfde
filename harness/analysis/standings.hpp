// From a cell's samples to its ratios, ranks and winner. Nothing else decides these.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/frames.hpp"
#include "analysis/ranking.hpp"
#include "plan/plan.hpp"

namespace particlebench::bench {

// Why a case is not settled.
enum class Doubt : std::uint8_t { none, few_rounds, busy_host, scattered_rounds };

struct Standing {
  // For a case that was timed. A ratio is missing if the other case was not.
  double total_ns = 0;
  std::optional<Ratio> to_baseline, to_swap_vector, to_update_only, to_first_build, noise_floor;
  Doubt doubt = Doubt::none;
  double quiet_share = 0;
  double speed_shift = 0;
  double multiply_ns = 0;  // the probe's, beside the baseline
  std::optional<FrameTimes> frames;
  std::optional<FrameShares> shares;
  Pairs samples;

  // What a memory budget has to cover.
  std::optional<std::uint64_t> memory_bytes;

  // For a row that did all of the work, among those of its build.
  Place place;
  bool qualifies = false;
  bool swap_vector_qualifies = false;
  bool winner = false;
  Gap to_winner = Gap::clear;
};

// Both give one answer for each of the cell's cases.
std::vector<Standing> analyse(const Sweep& sweep, const PlannedCell& planned,
                              const std::vector<CaseOutcome>& outcomes, double quiet_limit);
std::vector<Need> find_needs(const Sweep& sweep, const PlannedCell& planned,
                             const std::vector<CaseOutcome>& outcomes, double quiet_limit);

}  // namespace particlebench::bench
