#include "analysis/standings.hpp"

#include <algorithm>

#include "catalog/lookup.hpp"

namespace particlebench::bench {
namespace {

// What `other` would have taken in the subject's turns. Groups are joined through the anchor.
Samples beside(const CaseOutcome& subject, const CaseOutcome& other) {
  Samples samples = other.samples;
  if (subject.anchor_samples.empty() || other.anchor_samples.empty()) return samples;
  for (std::size_t round = 0; round < samples.size(); ++round) {
    for (std::size_t slice = 0; slice < samples[round].size(); ++slice)
      samples[round][slice] *=
          subject.anchor_samples[round][slice] / other.anchor_samples[round][slice];
  }
  return samples;
}

std::optional<Ratio> ratio_of(const CaseOutcome* subject, const CaseOutcome* other) {
  if (subject == nullptr || other == nullptr) return std::nullopt;
  return estimate_ratio(subject->samples, beside(*subject, *other));
}

Standing compare(const Sweep& sweep, const std::vector<Case>& cases,
                 const std::vector<CaseOutcome>& outcomes, std::size_t index) {
  // The first case of that name, if it was timed.
  const auto named = [&](std::string_view label, std::size_t build) -> const CaseOutcome* {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (cases[i].strategy.label == label && cases[i].build == build)
        return outcomes[i].running() ? &outcomes[i] : nullptr;
    }
    return nullptr;
  };
  const Case& one = cases[index];
  const CaseOutcome& own = outcomes[index];
  const CaseOutcome* const anchor = named(sweep.baseline.label, 0);
  const CaseOutcome* const baseline = named(sweep.baseline.label, one.build);
  const CaseOutcome& twin = outcomes.back();
  // A paired ratio is far steadier than a time, so every time is the anchor's times its ratio.
  return {.total_ns = anchor == nullptr ? typical_total(own.samples)
                                        : typical_total(anchor->samples) *
                                              estimate_ratio(own.samples, own.anchor_samples).value,
          .to_baseline = ratio_of(&own, baseline),
          .to_swap_vector = ratio_of(&own, named(usual_baseline(Command::run), one.build)),
          .to_update_only = ratio_of(&own, named(fastest_pass, one.build)),
          .to_first_build = ratio_of(&own, named(one.strategy.label, 0)),
          .noise_floor = ratio_of(twin.running() ? &twin : nullptr, anchor),
          .speed_shift = speed_shift((anchor != nullptr ? *anchor : own).samples),
          .baseline_samples = baseline != nullptr ? beside(own, *baseline) : Samples()};
}

// malloc's own share shows only in the resident size.
std::optional<std::uint64_t> memory_of(const Cell& cell, const StrategyInfo& info,
                                       const Report& proof) {
  if (info.is_malloc) return proof.peak_resident_bytes;
  if (!proof.peak_bytes || info.reference) return std::nullopt;
  const std::uint64_t seen = *proof.peak_bytes + proof.container_bytes.value_or(0);
  // Less than it held means that it has memory which the heap meter cannot see. The threads of a
  // pattern need not all be at their peak together.
  const std::uint64_t held = proof.peak_live_bytes ? *proof.peak_live_bytes / cell.threads
                                                   : proof.peak_live * cell.particle_bytes;
  return seen >= held ? std::optional(seen) : std::nullopt;
}

bool qualifies(const Sweep& sweep, const Case& one, std::optional<std::uint64_t> memory) {
  const std::string keeps = kept_traits(one.entry->traits);
  const auto kept = [&](const std::string& need) { return keeps.find(need) != std::string::npos; };
  const bool fits = sweep.memory_budget == 0 || (memory && *memory <= sweep.memory_budget);
  return fits && std::all_of(sweep.needs.begin(), sweep.needs.end(), kept);
}

struct Contender {
  Standing* standing;
  bool uses_threads;
};

// A strategy that ties with the leader of a rank shares it.
void rank(const std::vector<Contender>& fastest_first) {
  const Standing* leader = nullptr;
  std::uint64_t place = 0;
  for (const Contender& one : fastest_first) {
    one.standing->rank = ++place;
    if (leader == nullptr || !tied(leader->speed(), one.standing->speed())) leader = one.standing;
    one.standing->rank = leader->rank;
  }
}

void choose_winner(std::vector<Contender> able) {
  std::erase_if(able, [](const Contender& one) { return !one.standing->qualifies; });
  if (able.empty()) return;
  // Threads are a cost to a game, so a container that uses them must win outright.
  const bool yields = able.size() > 1 && able[0].uses_threads &&
                      tied(able[0].standing->speed(), able[1].standing->speed());
  Standing& best = *able[yields ? 1 : 0].standing;
  best.winner = true;
  // As in the ranking, a tie ends at the first strategy that is clearly slower.
  for (const Contender& other : able) {
    if (!tied(best.speed(), other.standing->speed())) break;
    other.standing->tied_with_winner = other.standing != &best;
  }
}

}  // namespace

std::vector<Standing> analyse(const Sweep& sweep, const PlannedCell& planned,
                              const std::vector<CaseOutcome>& outcomes) {
  std::vector<Standing> standings(outcomes.size());
  std::vector<std::vector<Contender>> builds(sweep.builds.size());
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Case& one = planned.cases[i];
    if (one.role != Role::row) continue;
    Standing& standing = standings[i];
    if (outcomes[i].running()) standing = compare(sweep, planned.cases, outcomes, i);
    if (outcomes[i].proof)
      standing.memory_bytes = memory_of(planned.cell, one.entry->info, *outcomes[i].proof);
    if (outcomes[i].status != Status::ok) continue;
    standing.qualifies = qualifies(sweep, one, standing.memory_bytes);
    builds[one.build].push_back(
        {&standing, sweep.command == Command::run && one.entry->info.threaded});
  }
  for (std::vector<Contender>& contenders : builds) {
    std::stable_sort(contenders.begin(), contenders.end(),
                     [](const Contender& a, const Contender& b) {
                       return a.standing->speed().value < b.standing->speed().value;
                     });
    rank(contenders);
    choose_winner(contenders);
  }
  return standings;
}

}  // namespace particlebench::bench
