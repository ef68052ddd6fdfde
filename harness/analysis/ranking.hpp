// Ranks and the winner, from paired comparisons with each rank's leader.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/gaps.hpp"

namespace particlebench::bench {

struct Contender {
  const CaseOutcome* outcome = nullptr;
  bool qualifies = true;
  bool must_win_outright = false;
  double must_lead_by = 1;  // a factor, on top of that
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

Contest choose_winner(const std::vector<Contender>& contenders, double quiet_limit);

}  // namespace particlebench::bench
