#include "analysis/ratio.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace particlebench::bench {
namespace {

constexpr double tie_margin = 1.02;
// A median wanders this much more than a mean does, under normal noise.
constexpr double median_inefficiency = 1.2533;
// The host's state outlasts a run, so the rounds cannot show all of its effect, which grows with
// how unlike two strategies are. This share of the log ratio covers it on a shared virtual machine.
constexpr double drift_allowance = 0.035;

std::vector<double> slice_medians(const Samples& samples) {
  std::vector<double> medians;
  for (std::size_t slice = 0; slice < samples.front().size(); ++slice) {
    std::vector<double> rounds;
    for (const std::vector<double>& round : samples) rounds.push_back(round[slice]);
    medians.push_back(median(rounds));
  }
  return medians;
}

Samples divide(Samples top, const Samples& bottom) {
  for (std::size_t round = 0; round < top.size(); ++round) {
    for (std::size_t slice = 0; slice < top[round].size(); ++slice) {
      top[round][slice] = std::max(top[round][slice], 1.0) / std::max(bottom[round][slice], 1.0);
    }
  }
  return top;
}

// The factor beyond which a slice's ratio is a spike, and not part of its round's character.
double spike_factor(const Samples& ratios, const std::vector<double>& typical) {
  std::vector<double> deviations;
  for (const std::vector<double>& round : ratios) {
    for (std::size_t slice = 0; slice < round.size(); ++slice)
      deviations.push_back(std::abs(std::log(round[slice] / typical[slice])));
  }
  return std::max(1.25, std::exp(5 * median(deviations)));
}

double standard_deviation(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1));
}

}  // namespace

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double typical_total(const Samples& samples) {
  const std::vector<double> medians = slice_medians(samples);
  return std::accumulate(medians.begin(), medians.end(), 0.0);
}

Ratio estimate_ratio(const Samples& subject, const Samples& baseline) {
  const Samples ratios = divide(subject, baseline);
  const std::vector<double> typical = slice_medians(ratios);
  const std::vector<double> weights = slice_medians(baseline);
  const auto weighted = [&](const std::vector<double>& slices) {
    return std::inner_product(slices.begin(), slices.end(), weights.begin(), 0.0) /
           std::accumulate(weights.begin(), weights.end(), 0.0);
  };
  const double value = weighted(typical);
  if (ratios.size() < 2) return {.value = value};

  // Slices of one process share its memory layout, so only whole rounds are independent.
  const double spike = spike_factor(ratios, typical);
  std::vector<double> round_logs;
  for (std::vector<double> round : ratios) {
    for (std::size_t slice = 0; slice < round.size(); ++slice)
      round[slice] = std::clamp(round[slice], typical[slice] / spike, typical[slice] * spike);
    round_logs.push_back(std::log(weighted(round)));
  }
  const auto rounds = static_cast<double>(ratios.size());
  const double t = boost::math::quantile(boost::math::students_t(rounds - 1), 0.975);
  const double spread =
      t * median_inefficiency * standard_deviation(round_logs) / std::sqrt(rounds);
  const double factor = std::exp(std::hypot(spread, drift_allowance * std::log(value)));
  return {value, value / factor, value * factor};
}

double speed_shift(const Samples& samples) {
  std::vector<double> speeds;
  for (const std::vector<double>& round :
       divide(samples, Samples(samples.size(), slice_medians(samples))))
    speeds.push_back(median(round));
  const auto [fastest, slowest] = std::minmax_element(speeds.begin(), speeds.end());
  return *slowest / *fastest - 1;
}

bool tied(const Ratio& a, const Ratio& b) {
  const auto& [faster, slower] =
      std::minmax(a, b, [](const Ratio& x, const Ratio& y) { return x.value < y.value; });
  return slower.value < faster.value * tie_margin ||
         slower.low.value_or(slower.value) <= faster.high.value_or(faster.value);
}

}  // namespace particlebench::bench
