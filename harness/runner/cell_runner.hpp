// Runs all the passes of one cell. docs/method.md gives the reasons for their shape.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "os/system.hpp"
#include "plan/plan.hpp"
#include "runner/frame_times.hpp"
#include "runner/worker_handle.hpp"

namespace particlebench::bench {

// Nanoseconds, by round and then by slice. A slice is the same frames in every round.
using Samples = std::vector<std::vector<double>>;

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
  os::Capabilities system;
  // Hears the share of the cell that is done, whenever no worker is being timed.
  std::function<void(double)> on_progress = [](double) {};
};

// Both give one outcome for each of the cell's cases.
std::vector<CaseOutcome> prove_cell(const RunContext& context, const PlannedCell& planned);
std::vector<CaseOutcome> measure_cell(const RunContext& context, const PlannedCell& planned);

}  // namespace particlebench::bench
