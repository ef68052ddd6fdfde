// The estimator: paired ratios of slice times, with an interval from the spread between rounds.
#pragma once

#include <optional>
#include <vector>

#include "runner/cell_runner.hpp"

namespace particlebench::bench {

struct Ratio {
  double value = 0;
  std::optional<double> low;  // the 95% interval, which takes at least two rounds
  std::optional<double> high;
};

double median(std::vector<double> values);

// The sum of each slice's median over the rounds. The OS's spikes fall on different slices in each
// round and drop out; a strategy's own, such as growth, recur and stay in.
double typical_total(const Samples& samples);

Ratio estimate_ratio(const Samples& subject, const Samples& baseline);

// How much slower the slowest round ran than the fastest, spikes aside: 0.1 for 10%.
double speed_shift(const Samples& samples);

// Whether two strategies differ by under 2%, or by less than their intervals can tell.
bool tied(const Ratio& a, const Ratio& b);

}  // namespace particlebench::bench
