// The passes of one cell, which start its workers and keep what becomes of each case.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "runner/cell_runner.hpp"
#include "workload/random.hpp"

namespace particlebench::bench {

using Worker = std::unique_ptr<WorkerHandle>;

struct CellWorkers {
  const RunContext* context;
  const PlannedCell* planned;
  std::vector<CaseOutcome> outcomes = std::vector<CaseOutcome>(planned->cases.size());
  Demand demand;

  const Case& case_at(std::size_t i) const { return planned->cases[i]; }

  std::size_t threads_of(std::size_t i) const {
    return case_at(i).entry->threaded ? planned->cell.threads : 1;
  }

  std::span<const int> cpus_of(std::size_t i, std::span<const int> chosen) const {
    return chosen.first(std::min(threads_of(i), chosen.size()));
  }

  void end(std::size_t i, const CaseEnded& ended) {
    outcomes[i].status = ended.status;
    outcomes[i].note = ended.note;
  }

  // A failure ends that case alone.
  void attempt(std::size_t i, auto step) {
    if (!outcomes[i].running()) return;
    try {
      step(i);
    } catch (const CaseEnded& ended) {
      end(i, ended);
    }
  }

  void for_each_running(auto step) {
    for (std::size_t i = 0; i < outcomes.size(); ++i) attempt(i, step);
  }

  // Returns at once. With no CPUs chosen, the worker is not pinned.
  Worker launch(std::size_t i, Pass pass, std::span<const int> chosen) const {
    const std::span<const int> cpus = cpus_of(i, chosen);
    const Job job{pass, planned->cell, case_at(i).strategy, demand, {cpus.begin(), cpus.end()}};
    return std::make_unique<WorkerHandle>(context->builds[case_at(i).build], job,
                                          planned->sweep->timeout_seconds);
  }

  void warm_up(WorkerHandle& worker) const {
    worker.play_through(planned->cell.warmup, 4 * planned->slice_frames, true);
  }

  Report play_alone(WorkerHandle& worker) const {
    worker.await_answer();
    warm_up(worker);
    worker.play_through(planned->cell.loops, planned->slice_frames, false);
    return worker.finish();
  }
};

inline constexpr double proof_share = 0.1;  // of a cell's time, for the progress line
void prove(CellWorkers& cell);

// Adds a round to every outcome. The wanted cases play it, each beside the baseline. `on_slice`
// hears the share of the round that is done.
void time_round(CellWorkers& cell, Host& host, const std::vector<bool>& wanted, Random& turn_order,
                const std::function<void(double)>& on_slice);

FramesBySlice time_frames(const CellWorkers& cell, Host& host, std::size_t index);

// Where a frame goes. The timed passes read no clock inside a frame, so this has replays of its
// own.
// The first frames of the cell, with and without the draw in turn.
SplitFrames split_frames(const CellWorkers& cell, Host& host, std::size_t index);

}  // namespace particlebench::bench
