#include "analysis/ratio.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "workload/random.hpp"

namespace particlebench::bench {
namespace {

double normal(Random& random) {
  double sum = -6;
  for (int i = 0; i < 12; ++i) sum += random.unit();
  return sum;
}

struct Noise {
  double of_process = 0;
  double of_slice = 0;
  double spike_chance = 0;
};

Samples synthetic(Random& random, std::size_t rounds, double slice_ns, const Noise& noise) {
  Samples samples(rounds, std::vector<double>(20));
  for (std::vector<double>& round : samples) {
    const double layout = std::exp(noise.of_process * normal(random));
    for (double& time : round) {
      time = slice_ns * layout * std::exp(noise.of_slice * normal(random));
      if (random.unit() < noise.spike_chance) time *= 10;
    }
  }
  return samples;
}

// At a true ratio of 1 there is no allowance for drift, so the spread alone must cover it.
TEST(Ratio, IntervalsCoverTheTruthAndStayUseful) {
  Random random(1);
  for (const std::size_t rounds : {5, 9}) {
    for (const Noise& noise : {Noise{0.03, 0.01, 0}, Noise{0, 0.05, 0}, Noise{0.02, 0.03, 0.03}}) {
      constexpr int trials = 500;
      int covered = 0;
      double width = 0;
      for (int trial = 0; trial < trials; ++trial) {
        const Samples subject = synthetic(random, rounds, 1e6, noise);
        const Ratio ratio = estimate_ratio(subject, synthetic(random, rounds, 1e6, noise));
        covered += ratio.low <= 1 && ratio.high >= 1 ? 1 : 0;
        width += (ratio.high.value_or(0) - ratio.low.value_or(0)) / ratio.value / trials;
      }
      EXPECT_GE(covered, trials * 93 / 100)
          << rounds << " rounds, process noise " << noise.of_process;
      EXPECT_LT(width, 0.15);
    }
  }
}

TEST(Ratio, KeepsSpikesThatRecurAndDropsThoseThatDoNot) {
  Random random(2);
  const Noise noise{0, 0.01, 0.03};
  Samples subject = synthetic(random, 9, 1e6, noise);
  const Samples baseline = synthetic(random, 9, 1e6, noise);
  EXPECT_NEAR(estimate_ratio(subject, baseline).value, 1, 0.01);
  for (std::vector<double>& round : subject) {
    for (std::size_t slice = 0; slice < round.size(); slice += 5) round[slice] *= 6;
  }
  EXPECT_NEAR(estimate_ratio(subject, baseline).value, 2, 0.03);
}

TEST(Ratio, WeighsSlicesByTheBaselinesTime) {
  const Ratio ratio = estimate_ratio({{400, 900}}, {{100, 900}});
  EXPECT_DOUBLE_EQ(ratio.value, 1.3);
  EXPECT_FALSE(ratio.low.has_value());
}

TEST(Ratio, ADriftThatBothShareCancelsAndIsReported) {
  const Samples baseline{{100, 100}, {150, 150}, {100, 100}};
  EXPECT_DOUBLE_EQ(estimate_ratio({{200, 200}, {300, 300}, {200, 200}}, baseline).value, 2);
  EXPECT_DOUBLE_EQ(speed_shift(baseline), 0.5);
}

TEST(Ratio, TiesAreUnderTwoPercentOrInsideTheIntervals) {
  EXPECT_TRUE(tied({1, 1, 1}, {1.019, 1.018, 1.02}));
  EXPECT_TRUE(tied({1.1, 0.99, 1.2}, {1, 1, 1}));
  EXPECT_FALSE(tied({1, 1, 1}, {1.05, 1.01, 1.09}));
}

}  // namespace
}  // namespace particlebench::bench
