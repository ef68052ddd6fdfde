#include "analysis/standings.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "simulated_host.hpp"

namespace particlebench::bench {
namespace {

std::vector<Contender> contenders_of(const std::vector<CaseOutcome>& outcomes) {
  std::vector<Contender> contenders;
  contenders.reserve(outcomes.size());
  for (const CaseOutcome& outcome : outcomes) contenders.push_back({&outcome});
  return contenders;
}

TEST(Gaps, ATieMustBeShown) {
  EXPECT_EQ(judge_gap({.value = 1.01, .rounds = 9, .error = 0.002}), Gap::tied);
  EXPECT_EQ(judge_gap({.value = 1.01, .rounds = 9, .error = 0.02}), Gap::unresolved);
  EXPECT_EQ(judge_gap({.value = 1.37, .rounds = 9, .error = 0.2}), Gap::unresolved);
  EXPECT_EQ(judge_gap({.value = 1.37, .rounds = 1}), Gap::unresolved);
  EXPECT_EQ(judge_gap({.value = 0.95, .rounds = 9, .error = 0.01}), Gap::clear);
}

TEST(Gaps, AreCorrectedForTheNumberStillOpen) {
  const Ratio borderline{.value = 1.05, .rounds = 9, .error = 0.018};
  std::vector<Ratio> ratios(20, {.value = 1, .rounds = 9, .error = 0.018});
  ratios.front() = borderline;
  EXPECT_EQ(judge_gaps(ratios).front(), Gap::unresolved);
  std::fill(ratios.begin() + 1, ratios.end(), Ratio{.value = 3, .rounds = 9, .error = 0.018});
  EXPECT_EQ(judge_gaps(ratios).front(), Gap::clear);
}

TEST(Ranking, AmongManyEqualCopiesNoneIsCalledSlower) {
  SimulatedHost host{.process_noise = 0.04};
  int wrong = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const std::vector<CaseOutcome> outcomes = host.play(std::vector<SimulatedCase>(12), 6);
    const std::vector<Gap> gaps = choose_winner(contenders_of(outcomes), simulated_limit).to_winner;
    wrong += std::ranges::count(gaps, Gap::clear) > 1 ? 1 : 0;
  }
  EXPECT_LE(wrong, 3);
}

TEST(Ranking, TiesShareARankAndAnUnresolvedGapKeepsTheBetterOneOpen) {
  std::vector<CaseOutcome> outcomes =
      SimulatedHost{.process_noise = 0.001, .slice_noise = 0.002, .spike_chance = 0}.play(
          {{1}, {1.005}, {1.03}, {1.37}}, 6);
  for (std::size_t round = 0; round < 6; ++round) {
    for (Slice& slice : outcomes[2].rounds[round].own) slice.ns *= round % 2 == 0 ? 1.05 : 0.95;
  }
  std::vector<std::pair<std::uint64_t, std::uint64_t>> found;
  for (const Place& place : rank(contenders_of(outcomes), simulated_limit))
    found.emplace_back(place.rank, place.best_rank);
  EXPECT_EQ(found, (decltype(found){{1, 1}, {1, 1}, {3, 1}, {4, 4}}));
}

TEST(Ranking, TheEasiestWinsUnlessItIsShownToBeSlower) {
  for (const std::size_t rounds : {1, 2, 9}) {
    for (const double easiest : {1.035, 1.3}) {
      const std::vector<CaseOutcome> outcomes =
          SimulatedHost{.process_noise = 0.001, .spike_chance = 0}.play({{1}, {1.01}, {easiest}},
                                                                        rounds);
      std::vector<Contender> contenders = contenders_of(outcomes);
      contenders[0].adoption_order = 2;
      contenders[1].adoption_order = 1;
      EXPECT_EQ(choose_winner(contenders, simulated_limit).winner, easiest < 1.05 ? 2U : 1U);
    }
  }
}

TEST(Standings, ExtraRoundsGoToTheContenders) {
  const Sweep sweep = make_sweep(
      Command::run,
      {.settings = {{"live", "25"}, {"strategy", "swap-vector,soa-simd,soa-ordered,bin-list"}}});
  const PlannedCell planned = make_plan(sweep).cells.front();
  // Then comes the baseline's control.
  const std::vector<SimulatedCase> cases{{1}, {0.3}, {0.306}, {3}, {1}};
  SimulatedHost host{.process_noise = 0.004, .slice_noise = 0.005, .spike_chance = 0};
  std::vector<CaseOutcome> outcomes = host.play(cases, 1);
  for (std::size_t i = 0; i < 4; ++i) outcomes[i].proof = Report{.work = 1};
  for (int round = 0; round < 25; ++round)
    host.play_round(cases, outcomes, find_needs(sweep, planned, outcomes, simulated_limit));
  const std::vector<Standing> standings = analyse(sweep, planned, outcomes, simulated_limit);
  EXPECT_GE(standings[2].samples.size(), standings[3].samples.size() + 5);
  EXPECT_EQ(standings[1].samples.size(), standings[2].samples.size());
  EXPECT_EQ(standings[3].doubt, Doubt::none);
  EXPECT_EQ(standings[3].place.rank, 4U);
}

}  // namespace
}  // namespace particlebench::bench
