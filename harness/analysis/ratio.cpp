#include "analysis/ratio.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace particlebench::bench {
namespace {

constexpr double widest_settled = 1.1;
// Stopping at the first narrow interval favours rounds that agree by chance.
constexpr double stopping_allowance = 1.25;

double ratio_of(const Pair& pair) {
  return std::max(pair.subject_ns, 1.0) / std::max(pair.baseline_ns, 1.0);
}

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// A round counts once a third of its slices do.
double crowding_of(const std::vector<Pair>& round) {
  std::vector<double> crowdings;
  for (const Pair& pair : round) crowdings.push_back(pair.crowding);
  std::ranges::sort(crowdings);
  return crowdings[(crowdings.size() - 1) / 3];
}

// What each slice is like when nothing disturbs it. The OS's spikes fall on different slices in
// each round and drop out; a strategy's own, such as growth, recur and stay in.
struct Profile {
  std::vector<double> ratios;
  std::vector<double> weights;  // the baseline's times
  double spike = 0;  // the factor beyond which a slice is no part of its round's character
};

Profile profile_of(const Pairs& pairs, double limit) {
  Profile profile;
  std::vector<double> deviations;
  for (std::size_t slice = 0; slice < pairs.front().size(); ++slice) {
    std::vector<Pair> column;
    for (const std::vector<Pair>& round : pairs) column.push_back(round[slice]);
    std::ranges::stable_sort(column, {}, &Pair::crowding);
    std::vector<double> ratios;
    std::vector<double> times;
    for (const Pair& pair : column) {
      if (pair.crowding > limit && ratios.size() >= 3) break;
      ratios.push_back(ratio_of(pair));
      times.push_back(std::max(pair.baseline_ns, 1.0));
    }
    profile.ratios.push_back(median(ratios));
    profile.weights.push_back(median(times));
    for (const double ratio : ratios)
      deviations.push_back(std::abs(std::log(ratio / profile.ratios.back())));
  }
  profile.spike = std::max(1.25, std::exp(5 * median(deviations)));
  return profile;
}

// The logarithm of how far a round's quiet slices are from the profile.
double offset_of(const std::vector<Pair>& round, const Profile& profile, double limit) {
  double found = 0;
  double expected = 0;
  for (std::size_t slice = 0; slice < round.size(); ++slice) {
    if (round[slice].crowding > limit) continue;
    const double usual = profile.ratios[slice];
    found += profile.weights[slice] *
             std::clamp(ratio_of(round[slice]), usual / profile.spike, usual * profile.spike);
    expected += profile.weights[slice] * usual;
  }
  return std::log(found / expected);
}

// A state of the processor that outlasts a round makes neighbouring rounds alike, and so worth
// less. This is the factor by which that raises the error, from their lag-1 correlation.
double autocorrelation_factor(const std::vector<double>& offsets) {
  const double middle = mean(offsets);
  double squares = 0;
  double products = 0;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    squares += (offsets[i] - middle) * (offsets[i] - middle);
    if (i != 0) products += (offsets[i] - middle) * (offsets[i - 1] - middle);
  }
  if (squares == 0) return 1;
  // The estimate runs low by about 1 / n.
  const double correlation =
      std::clamp(products / squares + 1 / static_cast<double>(offsets.size()), 0.0, 0.8);
  return std::sqrt((1 + correlation) / (1 - correlation));
}

// Slices of one process share its memory layout, so only whole rounds are independent.
Ratio estimate_within(const Pairs& pairs, double limit) {
  const Profile profile = profile_of(pairs, limit);
  std::vector<double> offsets;
  for (const std::vector<Pair>& round : pairs) {
    if (crowding_of(round) <= limit) offsets.push_back(offset_of(round, profile, limit));
  }
  const double autocorrelation = autocorrelation_factor(offsets);
  // A trimmed mean, since a neighbour can come and go between two probes.
  std::ranges::sort(offsets);
  const auto trimmed =
      static_cast<std::ptrdiff_t>((std::max<std::size_t>(offsets.size(), 2) - 2) / 5);
  const std::vector<double> kept(offsets.begin() + trimmed, offsets.end() - trimmed);
  const double centre = mean(kept);
  Ratio ratio{.by_slice = profile.ratios, .rounds = kept.size()};
  for (double& slice : ratio.by_slice) slice *= std::exp(centre);
  ratio.value = std::inner_product(ratio.by_slice.begin(), ratio.by_slice.end(),
                                   profile.weights.begin(), 0.0) /
                std::accumulate(profile.weights.begin(), profile.weights.end(), 0.0);
  ratio.swing = std::expm1(kept.back() - kept.front());
  if (kept.size() < 2) return ratio;
  // Its error comes from all rounds, with the trimmed ones moved to the edge (Tukey and
  // McLaughlin).
  for (double& offset : offsets) offset = std::clamp(offset, kept.front(), kept.back());
  const double middle = mean(offsets);
  double squares = 0;
  for (const double offset : offsets) squares += (offset - middle) * (offset - middle);
  ratio.error = stopping_allowance * autocorrelation *
                std::sqrt(squares / static_cast<double>(kept.size() * (kept.size() - 1)));
  return ratio;
}

}  // namespace

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Pairs pair_up(const CaseOutcome& subject, const CaseOutcome& other) {
  Pairs pairs;
  for (std::size_t r = 0; r < subject.rounds.size(); ++r) {
    const auto& [mine, my_anchor] = subject.rounds[r];
    const auto& [theirs, their_anchor] = other.rounds[r];
    if (mine.empty() || theirs.empty()) continue;
    const bool apart = !my_anchor.empty() && !their_anchor.empty() && my_anchor != their_anchor;
    std::vector<Pair>& round = pairs.emplace_back();
    for (std::size_t s = 0; s < mine.size(); ++s) {
      Pair& pair = round.emplace_back(
          Pair{mine[s].ns, theirs[s].ns, std::max(mine[s].crowding, theirs[s].crowding)});
      if (!apart) continue;
      pair.baseline_ns *= std::max(my_anchor[s].ns, 1.0) / std::max(their_anchor[s].ns, 1.0);
      pair.crowding = std::max({pair.crowding, my_anchor[s].crowding, their_anchor[s].crowding});
    }
  }
  return pairs;
}

Pairs unpaired(const CaseOutcome& outcome) {
  Pairs pairs = pair_up(outcome, outcome);
  for (std::vector<Pair>& round : pairs) {
    for (Pair& pair : round) pair.baseline_ns = 1;
  }
  return pairs;
}

std::optional<double> Ratio::margin(double chance) const {
  if (rounds < 2) return std::nullopt;
  const boost::math::students_t spread(static_cast<double>(rounds - 1));
  return std::exp(std::min(error * boost::math::quantile(spread, 1 - chance / 2), 50.0));
}

std::optional<double> Ratio::low() const {
  const std::optional<double> factor = margin();
  return factor ? std::optional(value / *factor) : std::nullopt;
}

std::optional<double> Ratio::high() const {
  const std::optional<double> factor = margin();
  return factor ? std::optional(value * *factor) : std::nullopt;
}

bool Ratio::settled() const {
  return quiet_rounds >= rounds_to_settle && margin() <= widest_settled;
}

Ratio estimate_ratio(const Pairs& pairs, double quiet_limit) {
  std::vector<double> crowdings;
  std::vector<double> quiet;
  for (const std::vector<Pair>& round : pairs) {
    crowdings.push_back(crowding_of(round));
    for (const Pair& pair : round) quiet.push_back(pair.crowding <= quiet_limit ? 1 : 0);
  }
  std::ranges::sort(crowdings);
  const double needed = crowdings[std::min(crowdings.size(), rounds_to_settle) - 1];
  Ratio ratio = estimate_within(pairs, std::max(quiet_limit, needed));
  ratio.quiet_share = mean(quiet);
  ratio.quiet_rounds = static_cast<std::size_t>(std::ranges::upper_bound(crowdings, quiet_limit) -
                                                crowdings.begin());
  if (needed > quiet_limit) {
    // The busiest slices show how far the host can move this ratio.
    const double busy = estimate_within(pairs, std::numeric_limits<double>::infinity()).value;
    ratio.error = std::hypot(ratio.error, std::log(busy / ratio.value) / 2);
  }
  return ratio;
}

}  // namespace particlebench::bench
