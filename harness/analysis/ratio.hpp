// The estimator: paired ratios of quiet slices, with an interval from the spread between rounds.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "runner/outcome.hpp"

namespace particlebench::bench {

inline constexpr std::size_t rounds_to_settle = 5;

// Two strategies' times for the same frames, and the worse of their crowdings.
struct Pair {
  double subject_ns = 0;
  double baseline_ns = 0;
  double crowding = 0;
};

using Pairs = std::vector<std::vector<Pair>>;  // by round and slice

// From the rounds that both played. Cases of different groups are joined through the anchor.
Pairs pair_up(const CaseOutcome& subject, const CaseOutcome& other);

// Against a baseline of 1 ns, so that the ratio is the case's own mean time for a slice.
Pairs unpaired(const CaseOutcome& outcome);

struct Ratio {
  double value = 0;
  std::vector<double> by_slice;
  std::size_t rounds = 0;        // behind the value; an interval takes two
  std::size_t quiet_rounds = 0;  // if these are too few, the least busy rounds stand in
  double quiet_share = 0;        // of the slices
  double error = 0;              // the standard error of the value's logarithm
  double swing = 0;              // how far the highest round is above the lowest: 0.1 for 10%

  // The interval, which misses the truth with that chance, is the value over and times this.
  std::optional<double> margin(double chance = 0.05) const;
  std::optional<double> low() const;
  std::optional<double> high() const;

  // Whether the interval is narrow and can be taken at its word.
  bool settled() const;
};

// Slices are chosen by their crowding, and never by their time.
Ratio estimate_ratio(const Pairs& pairs, double quiet_limit);

double median(std::vector<double> values);

}  // namespace particlebench::bench
