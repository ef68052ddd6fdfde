// Starts the workers of one cell's cases, and keeps what becomes of each case.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runner/cell_runner.hpp"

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
    worker.await_start();
    warm_up(worker);
    worker.play_through(planned->cell.loops, planned->slice_frames, false);
    return worker.finish();
  }
};

}  // namespace particlebench::bench
