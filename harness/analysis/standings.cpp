#include "analysis/standings.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "catalog/lookup.hpp"

namespace particlebench::bench {
namespace {

// The margin at which a case that cannot win has had enough rounds.
constexpr double close_enough = 1.02;
// A few rounds in a row may share one passing state of the processor.
constexpr std::size_t rounds_to_stop = 2 * rounds_to_settle;
// A wider one is worth as much time as settling is.
constexpr double rough = 1.03;

// malloc's own share shows only in the resident size.
std::optional<std::uint64_t> memory_of(const Cell& cell, const CatalogEntry& info,
                                       const Report& proof) {
  if (info.is_malloc()) return proof.peak_resident_bytes;
  if (!proof.peak_bytes || info.is_reference()) return std::nullopt;
  const std::uint64_t seen = *proof.peak_bytes + proof.container_bytes.value_or(0);
  // Less than it held means that it has memory which the heap meter cannot see. The threads of a
  // pattern need not all be at their peak together.
  const std::uint64_t held = proof.peak_live_bytes ? *proof.peak_live_bytes / cell.threads
                                                   : proof.peak_live * cell.particle_bytes;
  return seen >= held ? std::optional(seen) : std::nullopt;
}

bool qualifies(const Sweep& sweep, const Case& one, std::optional<std::uint64_t> memory) {
  const bool fits = sweep.memory_budget == 0 || (memory && *memory <= sweep.memory_budget);
  return fits && can_serve(*one.entry, sweep.needs);
}

// The entries lie in the catalog's order, and a plain name comes before its other forms.
bool is_easier(const Case& one, const Case& other) {
  return std::tie(one.entry->effort, one.entry, one.strategy.label) <
         std::tie(other.entry->effort, other.entry, other.strategy.label);
}

Doubt doubt_about(const Ratio& ratio, std::size_t rounds_played) {
  if (ratio.settled()) return Doubt::none;
  if (ratio.quiet_rounds >= rounds_to_settle) return Doubt::scattered_rounds;
  return ratio.quiet_rounds < rounds_played ? Doubt::busy_host : Doubt::few_rounds;
}

double typical_multiply_ns(const CaseOutcome& outcome) {
  std::vector<double> readings;
  for (const Round& round : outcome.rounds) {
    for (const Slice& slice : round.own) readings.push_back(slice.multiply_ns);
  }
  return median(readings);
}

class CellAnalysis {
 public:
  CellAnalysis(const Sweep& sweep, const PlannedCell& planned,
               const std::vector<CaseOutcome>& outcomes, double quiet_limit)
      : sweep_(&sweep),
        planned_(&planned),
        outcomes_(&outcomes),
        limit_(quiet_limit),
        standings_(outcomes.size()),
        anchor_(named(sweep.baseline.label, 0)) {
    if (anchor_ != nullptr) anchor_time_ = estimate_ratio(unpaired(*anchor_), limit_);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i].running()) time(i);
      if (!outcomes[i].proof) continue;
      Standing& standing = standings_[i];
      standing.memory_bytes = memory_of(planned.cell, *case_at(i).entry, *outcomes[i].proof);
      standing.qualifies =
          outcomes[i].proof->work != 0 && qualifies(sweep, case_at(i), standing.memory_bytes);
    }
    for (std::size_t build = 0; build < sweep.builds.size(); ++build) find_winner(build);
  }

  std::vector<Standing> finish() && {
    for (std::size_t build = 0; build < sweep_->builds.size(); ++build) {
      const std::vector<std::size_t> rows = fastest_first(build);
      const std::vector<Place> places = rank(contenders(rows), limit_);
      for (std::size_t i = 0; i < rows.size(); ++i) standings_[rows[i]].place = places[i];
    }
    const CaseOutcome& control = outcomes_->back();
    const std::optional<Ratio> noise = ratio_of(control.running() ? &control : nullptr, anchor_);
    for (std::size_t i = 0; i < standings_.size(); ++i) {
      const CaseOutcome& own = (*outcomes_)[i];
      if (!own.running()) continue;
      const std::size_t build = case_at(i).build;
      Standing& standing = standings_[i];
      standing.to_swap_vector = ratio_of(&own, named(usual_baseline(Command::run), build));
      standing.to_update_only = ratio_of(&own, named(fastest_pass, build));
      standing.swap_vector_qualifies = swap_vector_qualifies(build);
      standing.noise_floor = noise;
      standing.shares = frame_shares(own.split);
      standing.multiply_ns = typical_multiply_ns(anchor_ != nullptr ? *anchor_ : own);
    }
    return std::move(standings_);
  }

  std::vector<Need> needs() const {
    std::vector<Need> needs(standings_.size());
    for (std::size_t i = 0; i < standings_.size(); ++i) {
      if (!(*outcomes_)[i].running()) continue;
      const Need need = own_need(i);
      const auto raise = [&](const CaseOutcome* outcome, Need to) {
        if (outcome == nullptr) return;
        Need& its = needs[static_cast<std::size_t>(outcome - outcomes_->data())];
        its = std::max(its, to);
      };
      // A round tells only if the other side of each comparison plays it too.
      raise(&(*outcomes_)[i], need);
      raise(named(sweep_->baseline.label, case_at(i).build), need);
      raise(named(case_at(i).strategy.label, 0), need);
      if (standings_[i].to_winner == Gap::unresolved) raise(winners_[case_at(i).build], need);
    }
    // The baseline's time depends a little on whether its control runs too, so that must not vary.
    needs.back() = std::ranges::max(needs);
    return needs;
  }

 private:
  const Case& case_at(std::size_t i) const { return planned_->cases[i]; }

  // The first case of that name, if it was timed.
  const CaseOutcome* named(std::string_view label, std::size_t build) const {
    for (std::size_t i = 0; i < outcomes_->size(); ++i) {
      if (case_at(i).strategy.label == label && case_at(i).build == build)
        return (*outcomes_)[i].running() ? &(*outcomes_)[i] : nullptr;
    }
    return nullptr;
  }

  // It is timed even when it is no row, but its memory is then unknown.
  bool swap_vector_qualifies(std::size_t build) const {
    const CaseOutcome* const timed = named(usual_baseline(Command::run), build);
    if (timed == nullptr) return false;
    const auto index = static_cast<std::size_t>(timed - outcomes_->data());
    return qualifies(*sweep_, case_at(index), standings_[index].memory_bytes);
  }

  std::optional<Ratio> ratio_of(const CaseOutcome* subject, const CaseOutcome* other) const {
    if (subject == nullptr || other == nullptr) return std::nullopt;
    return estimate_ratio(pair_up(*subject, *other), limit_);
  }

  // A paired ratio is far steadier than a time, so every time is the anchor's times its ratio.
  void time(std::size_t index) {
    const CaseOutcome& own = (*outcomes_)[index];
    const CaseOutcome* const baseline = named(sweep_->baseline.label, case_at(index).build);
    Standing& standing = standings_[index];
    const Ratio to_anchor =
        estimate_ratio(anchor_ != nullptr ? pair_up(own, *anchor_) : unpaired(own), limit_);
    std::vector<double> slice_ns = to_anchor.by_slice;
    const auto slices = static_cast<double>(slice_ns.size());
    standing.total_ns = to_anchor.value * slices * (anchor_time_ ? anchor_time_->value : 1);
    for (std::size_t s = 0; anchor_time_ && s < slice_ns.size(); ++s)
      slice_ns[s] *= anchor_time_->by_slice[s];
    const double scale = standing.total_ns / std::accumulate(slice_ns.begin(), slice_ns.end(), 0.0);
    for (double& ns : slice_ns) ns *= scale;
    if (!own.frames.empty()) standing.frames = frame_percentiles(own.frames, slice_ns);

    standing.samples = baseline != nullptr ? pair_up(own, *baseline) : unpaired(own);
    standing.to_baseline = ratio_of(&own, baseline);
    standing.to_first_build = ratio_of(&own, named(case_at(index).strategy.label, 0));
    standing.speed_shift = anchor_time_.value_or(to_anchor).swing;
    const Ratio main = standing.to_baseline.value_or(to_anchor);
    standing.quiet_share = main.quiet_share;
    standing.doubt = doubt_about(main, standing.samples.size());
    if (standing.doubt == Doubt::none && standing.to_first_build)
      standing.doubt = doubt_about(*standing.to_first_build, standing.samples.size());
  }

  std::vector<std::size_t> fastest_first(std::size_t build) const {
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < standings_.size(); ++i) {
      if (case_at(i).role == Role::row && case_at(i).build == build &&
          (*outcomes_)[i].status == Status::ok)
        rows.push_back(i);
    }
    std::ranges::stable_sort(rows, {}, [&](std::size_t i) {
      const Standing& standing = standings_[i];
      return standing.to_baseline ? standing.to_baseline->value : standing.total_ns;
    });
    return rows;
  }

  std::vector<Contender> contenders(const std::vector<std::size_t>& rows) const {
    std::vector<Contender> all;
    all.reserve(rows.size());
    for (const std::size_t i : rows) {
      const auto easier = std::ranges::count_if(
          rows, [&](std::size_t other) { return is_easier(case_at(other), case_at(i)); });
      all.push_back({&(*outcomes_)[i], standings_[i].qualifies, static_cast<std::size_t>(easier)});
    }
    return all;
  }

  void find_winner(std::size_t build) {
    const std::vector<std::size_t> rows = fastest_first(build);
    const Contest contest = choose_winner(contenders(rows), limit_);
    winners_.push_back(contest.winner ? &(*outcomes_)[rows[*contest.winner]] : nullptr);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      standings_[rows[i]].winner = contest.winner == i;
      standings_[rows[i]].to_winner = contest.to_winner[i];
    }
  }

  Need own_need(std::size_t index) const {
    const Standing& standing = standings_[index];
    const bool is_row = case_at(index).role == Role::row;
    if (standing.doubt != Doubt::none) return is_row ? Need::to_settle : Need::to_sharpen;
    double margin = 1;
    for (const std::optional<Ratio>* ratio : {&standing.to_baseline, &standing.to_first_build}) {
      if (is_row && *ratio) margin = std::max(margin, (*ratio)->margin().value_or(1));
    }
    if (margin > rough) return Need::to_settle;
    const bool early =
        is_row && standing.to_baseline && standing.to_baseline->quiet_rounds < rounds_to_stop;
    return early || margin > close_enough || standing.to_winner == Gap::unresolved
               ? Need::to_sharpen
               : Need::none;
  }

  const Sweep* sweep_;
  const PlannedCell* planned_;
  const std::vector<CaseOutcome>* outcomes_;
  double limit_;
  std::vector<Standing> standings_;
  const CaseOutcome* anchor_;
  std::optional<Ratio> anchor_time_;
  std::vector<const CaseOutcome*> winners_;  // of each build
};

}  // namespace

std::vector<Standing> analyse(const Sweep& sweep, const PlannedCell& planned,
                              const std::vector<CaseOutcome>& outcomes, double quiet_limit) {
  return CellAnalysis(sweep, planned, outcomes, quiet_limit).finish();
}

std::vector<Need> find_needs(const Sweep& sweep, const PlannedCell& planned,
                             const std::vector<CaseOutcome>& outcomes, double quiet_limit) {
  return CellAnalysis(sweep, planned, outcomes, quiet_limit).needs();
}

}  // namespace particlebench::bench
