#include "runner/cell_runner.hpp"

#include <algorithm>
#include <chrono>

#include "runner/passes.hpp"

namespace particlebench::bench {
namespace {

constexpr double rounds_share = 0.7;  // as proof_share

bool mostly_quiet(const CaseOutcome& anchor, double limit) {
  const std::vector<Slice>& slices = anchor.rounds.back().own;
  const auto quiet = [&](const Slice& slice) { return slice.crowding <= limit; };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(slices, quiet)) >= slices.size();
}

// The plan takes the machine for a fast one. On a slow one, or with a heavy model, its slices would
// be too long to pair, and too few to choose quiet ones from.
std::uint64_t slice_frames_here(CellWorkers& cell, Host& host) {
  const PlannedCell& planned = *cell.planned;
  std::uint64_t frames = std::min(planned.slice_frames, planned.cell.loops / 2);
  if (frames <= planned.fewest_slice_frames()) return planned.slice_frames;
  double least_ns = 0;
  cell.attempt(planned.anchor(), [&](std::size_t anchor) {
    const Worker worker =
        cell.launch(anchor, Pass::timed, host.choose_cpus(cell.threads_of(anchor)));
    worker->await_answer();
    cell.warm_up(*worker);
    least_ns =
        std::min(worker->play({frames}).times_ns.at(0), worker->play({frames}).times_ns.at(0));
  });
  if (least_ns <= 2 * longest_slice_ns) return planned.slice_frames;
  frames = static_cast<std::uint64_t>(static_cast<double>(frames) * longest_slice_ns / least_ns);
  return std::max(frames, planned.fewest_slice_frames());
}

void time_rounds(CellWorkers& cell, Host& host, const FindNeeds& find_needs) {
  using Clock = std::chrono::steady_clock;
  const RoundBudget& budget = cell.planned->sweep->budget;
  const Clock::time_point start = Clock::now();
  const auto elapsed = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  Random turn_order(cell.planned->cell.seed, cell.planned->index);
  std::vector<bool> wanted(cell.outcomes.size(), true);
  const Patience usual_patience = host.patience;
  for (std::uint64_t played = 0; played < budget.most_rounds;) {
    const double began = elapsed();
    // Once there are rounds to fall back on, a busy one adds nothing.
    if (!budget.exact && played >= 4)
      host.patience = Patience(std::clamp((budget.seconds - began) / 4, 0.0, 1.0));
    time_round(cell, host, wanted, turn_order, [&](double share) {
      const double spent = budget.share_spent(static_cast<double>(played) + share, elapsed());
      cell.context->on_progress(proof_share + rounds_share * std::min(spent, 1.0));
    });
    host.patience = usual_patience;
    ++played;
    // A round that would overrun the budget is not begun.
    const double spent = budget.share_spent(static_cast<double>(played + 1), 2 * elapsed() - began);
    if (spent > 1) return;
    const double limit = quiet_limit(host.floor());
    if (!budget.exact) {
      // The second half of the budget is only for the cases that are far from done.
      const std::vector<Need> needs = find_needs(cell.outcomes, limit);
      std::transform(needs.begin(), needs.end(), wanted.begin(), [&](Need need) {
        return need >= (spent > 0.5 ? Need::to_settle : Need::to_sharpen);
      });
    }
    if (std::ranges::count(wanted, true) == 0) return;
    if (!mostly_quiet(cell.outcomes[cell.planned->anchor()], limit)) host.survey_load();
  }
}

}  // namespace

std::vector<CaseOutcome> prove_cell(const RunContext& context, const PlannedCell& planned) {
  CellWorkers cell{&context, &planned};
  prove(cell);
  return std::move(cell.outcomes);
}

std::vector<CaseOutcome> measure_cell(const RunContext& context, PlannedCell planned, Host& host,
                                      const FindNeeds& find_needs) {
  CellWorkers cell{&context, &planned};
  prove(cell);
  planned.slice_frames = slice_frames_here(cell, host);
  // The control would only fail as the baseline did.
  if (!cell.outcomes[planned.anchor()].running()) cell.outcomes.back().status = Status::skipped;
  host.survey_load();
  time_rounds(cell, host, find_needs);
  cell.for_each_running([&](std::size_t i) {
    if (cell.case_at(i).role != Role::row) return;
    cell.outcomes[i].frames = time_frames(cell, host, i);
    if (planned.sweep->split) cell.outcomes[i].split = split_frames(cell, host, i);
    // They would count one thread's share of the work.
    if (context.system.counters && cell.threads_of(i) == 1) {
      cell.outcomes[i].counters =
          cell.play_alone(*cell.launch(i, Pass::counters, host.choose_cpus(1))).counters;
    }
    const double left = 1 - static_cast<double>(i) / static_cast<double>(cell.outcomes.size());
    context.on_progress(1 - (1 - proof_share - rounds_share) * left);
  });
  return std::move(cell.outcomes);
}

}  // namespace particlebench::bench
