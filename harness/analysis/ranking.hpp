// Gaps, ranks and the winner, from paired comparisons with each rank's leader.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/ratio.hpp"

namespace particlebench::bench {

enum class Gap : std::uint8_t {
  tied,        // shown to be within 2%
  unresolved,  // neither of the others could be shown
  clear,       // shown to be real, and estimated at over 2%
};

Gap judge_gap(const Ratio& ratio, double chance = 0.05);

// Several comparisons with one leader, at 95% for all of them together (Holm's method).
std::vector<Gap> judge_gaps(const std::vector<Ratio>& ratios);

// The lead that is worth taking a strategy that is harder to adopt.
inline constexpr double worthwhile_lead = 1.05;

struct Contender {
  const CaseOutcome* outcome = nullptr;
  bool qualifies = true;
  std::size_t adoption_order = 0;  // the easiest is 0
};

struct Place {
  std::uint64_t rank = 0;
  std::uint64_t best_rank = 0;  // the highest that it was not shown to miss
};

// Each takes the contenders fastest first, and answers for each of them.
std::vector<Place> rank(const std::vector<Contender>& contenders, double quiet_limit);

struct Contest {
  std::optional<std::size_t> winner;
  std::vector<Gap> to_winner;  // clear for the winner itself, and for one that does not qualify
};

// Of those that qualify, the easiest to adopt that is not shown to trail the fastest by more than
// the worthwhile lead.
Contest choose_winner(const std::vector<Contender>& contenders, double quiet_limit);

}  // namespace particlebench::bench
