#include "analysis/ratio.hpp"

#include <gtest/gtest.h>

#include "simulated_host.hpp"

namespace particlebench::bench {
namespace {

// A neighbour slows the baseline more, so the ratio falls from 2.5 to 1.7 beside one.
const std::vector<SimulatedCase> vector_and_list{{1, 1.75}, {2.5, 1.2}};

Ratio ratio_in(const std::vector<CaseOutcome>& outcomes, double limit = simulated_limit) {
  return estimate_ratio(pair_up(outcomes[1], outcomes[0]), limit);
}

bool holds(const Ratio& ratio, double truth) {
  return ratio.low() <= truth && ratio.high() >= truth;
}

TEST(Ratio, SettledIntervalsCoverTheTruthWhenRoundsStopAsSoonAsTheyAreNarrow) {
  for (const double busy_share : {0.0, 0.3, 0.7}) {
    SimulatedHost host{.busy_share = busy_share};
    constexpr int trials = 200;
    int settled = 0;
    int covered = 0;
    for (int trial = 0; trial < trials; ++trial) {
      std::vector<CaseOutcome> outcomes = host.play(vector_and_list, 5);
      Ratio ratio = ratio_in(outcomes);
      while (outcomes[0].rounds.size() < 40 && !(ratio.settled() && ratio.margin() <= 1.02)) {
        host.play_round(vector_and_list, outcomes);
        ratio = ratio_in(outcomes);
      }
      settled += ratio.settled() ? 1 : 0;
      covered += ratio.settled() && holds(ratio, 2.5) ? 1 : 0;
    }
    EXPECT_GE(settled, trials * 2 / 3) << busy_share;
    EXPECT_GE(covered, settled * 93 / 100) << busy_share;
  }
}

TEST(Ratio, WithoutTheProbeTheSameRoundsMiss) {
  SimulatedHost host{.busy_share = 0.7};
  int covered = 0;
  for (int trial = 0; trial < 100; ++trial)
    covered += holds(ratio_in(host.play(vector_and_list, 20), 99), 2.5) ? 1 : 0;
  EXPECT_LT(covered, 60);
}

TEST(Ratio, AQuietHostSettlesInFiveRoundsWithANarrowInterval) {
  SimulatedHost host{.process_noise = 0.003};
  EXPECT_FALSE(ratio_in(host.play(vector_and_list, 4)).settled());
  const Ratio ratio = ratio_in(host.play(vector_and_list, 5));
  EXPECT_TRUE(ratio.settled());
  EXPECT_EQ(ratio.quiet_share, 1);
  EXPECT_LT(ratio.margin(), 1.03);
}

TEST(Ratio, AHostThatStaysBusyGivesARatioThatIsNotSettled) {
  const Ratio ratio = ratio_in(SimulatedHost{.busy_share = 1}.play(vector_and_list, 30));
  EXPECT_FALSE(ratio.settled());
  EXPECT_EQ(ratio.quiet_share, 0);
  EXPECT_NEAR(ratio.value, 2.5 * 1.2 / 1.75, 0.1);
  EXPECT_LT(ratio.low(), ratio.high());
}

TEST(Ratio, QuietRoundsThatDisagreeAreNotSettled) {
  EXPECT_FALSE(ratio_in(SimulatedHost{.process_noise = 0.3}.play(vector_and_list, 6)).settled());
}

TEST(Ratio, KeepsSpikesThatRecurAndDropsThoseThatDoNot) {
  std::vector<CaseOutcome> outcomes =
      SimulatedHost{.process_noise = 0, .spike_chance = 0.03}.play({{1}, {1}}, 9);
  EXPECT_NEAR(ratio_in(outcomes).value, 1, 0.015);
  for (Round& round : outcomes[1].rounds) {
    for (std::size_t slice = 0; slice < round.own.size(); slice += 4) round.own[slice].ns *= 5;
  }
  EXPECT_NEAR(ratio_in(outcomes).value, 2, 0.04);
}

TEST(Ratio, WeighsSlicesByTheBaselinesTime) {
  const Ratio ratio = estimate_ratio({{{400, 100, 1}, {900, 900, 1}}}, 1);
  EXPECT_DOUBLE_EQ(ratio.value, 1.3);
  EXPECT_FALSE(ratio.low().has_value());
}

TEST(Ratio, CasesOfDifferentGroupsMeetAtTheAnchor) {
  const CaseOutcome one{.rounds = {{{{300, 1}}, {{100, 1}}}, {}}};
  const CaseOutcome other{.rounds = {{{{300, 1}}, {{200, 1}}}, {{{1, 1}}, {{1, 1}}}}};
  EXPECT_DOUBLE_EQ(estimate_ratio(pair_up(one, other), 1).value, 2);
}

}  // namespace
}  // namespace particlebench::bench
