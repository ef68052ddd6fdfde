// Runs all the passes of one cell. docs/method.md gives the reasons for their shape.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "measure/worker_handle.hpp"
#include "plan/plan.hpp"
#include "statistics/frame_times.hpp"
#include "statistics/ratio.hpp"

namespace particlebench::bench {

struct CaseOutcome {
  Status status = Status::ok;
  std::string note;
  std::optional<Report> proof;
  Samples samples;
  Samples anchor_samples;  // the first baseline's, in the same turns; empty if that failed
  std::optional<FrameTimes> frames;
  std::vector<std::optional<double>> counters;

  bool running() const { return !is_failure(status) && status != Status::skipped; }
};

struct RunContext {
  const Sweep* sweep = nullptr;
  std::vector<Build> builds;
  std::vector<int> cpus;
  bool has_counters = false;
  // Hears the share of the cell that is done, whenever no worker is being timed.
  std::function<void(double)> on_progress = [](double) {};
};

// Both give one outcome for each of the cell's cases.
std::vector<CaseOutcome> prove_cell(const RunContext& context, const PlannedCell& planned);
std::vector<CaseOutcome> measure_cell(const RunContext& context, const PlannedCell& planned);

}  // namespace particlebench::bench
