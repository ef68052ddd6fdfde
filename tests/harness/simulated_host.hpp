// Made-up timings whose true ratios are known.
#pragma once

#include <cmath>
#include <vector>

#include "runner/outcome.hpp"
#include "workload/random.hpp"

namespace particlebench::bench {

inline constexpr double simulated_limit = 1.05;

struct SimulatedCase {
  double time = 1;           // on a quiet host
  double busy_slowdown = 1;  // beside a neighbour
};

struct SimulatedHost {
  Random random{1};
  double process_noise = 0.015;
  double slice_noise = 0.02;
  double spike_chance = 0.01;
  double busy_share = 0;
  bool busy = false;
  double clock = 1;

  double normal() {
    double sum = -6;
    for (int i = 0; i < 12; ++i) sum += random.unit();
    return sum;
  }

  // The neighbour stays for about three rounds, and the clock's speed wanders.
  Slice turn(const SimulatedCase& one, double layout) {
    if (random.unit() < 0.005) busy = random.unit() < busy_share;
    clock = std::pow(clock, 0.999) * std::exp(0.002 * normal());
    const double spike = random.unit() < spike_chance ? 10 : 1;
    return {1e6 * one.time * layout * clock * spike * std::exp(slice_noise * normal()) *
                (busy ? one.busy_slowdown : 1),
            busy ? 1.3 + random.unit() : 1, clock};
  }

  // The first case is the anchor. With no needs, all play.
  void play_round(const std::vector<SimulatedCase>& cases, std::vector<CaseOutcome>& outcomes,
                  const std::vector<Need>& needs = {}) {
    outcomes.resize(cases.size());
    std::vector<double> layouts;
    for (CaseOutcome& outcome : outcomes) {
      outcome.rounds.emplace_back();
      layouts.push_back(std::exp(process_noise * normal()));
    }
    for (int slice = 0; slice < 16; ++slice) {
      for (std::size_t i = 0; i < cases.size(); ++i) {
        if (i == 0 || needs.empty() || needs[i] != Need::none)
          outcomes[i].rounds.back().own.push_back(turn(cases[i], layouts[i]));
      }
    }
    for (CaseOutcome& outcome : outcomes)
      outcome.rounds.back().anchor = outcomes[0].rounds.back().own;
  }

  std::vector<CaseOutcome> play(const std::vector<SimulatedCase>& cases, int rounds) {
    busy = random.unit() < busy_share;
    std::vector<CaseOutcome> outcomes;
    for (int round = 0; round < rounds; ++round) play_round(cases, outcomes);
    return outcomes;
  }
};

}  // namespace particlebench::bench
