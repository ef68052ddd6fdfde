// Runs all the passes of one cell. docs/method.md gives the reasons for their shape.
#pragma once

#include <functional>
#include <vector>

#include "os/system.hpp"
#include "plan/plan.hpp"
#include "runner/host.hpp"
#include "runner/outcome.hpp"
#include "runner/worker_handle.hpp"

namespace particlebench::bench {

struct RunContext {
  const Sweep* sweep = nullptr;
  std::vector<Build> builds;
  CpuChoice cpus;
  os::Capabilities system;
  // Hears the share of the cell that is done, whenever no worker is being timed.
  std::function<void(double)> on_progress = [](double) {};
};

// Says which cases need another round, given the most crowding that counts as quiet.
using FindNeeds = std::function<std::vector<Need>(const std::vector<CaseOutcome>&, double)>;

// Both give one outcome for each of the cell's cases.
std::vector<CaseOutcome> prove_cell(const RunContext& context, const PlannedCell& planned);
std::vector<CaseOutcome> measure_cell(const RunContext& context, PlannedCell planned, Host& host,
                                      const FindNeeds& find_needs);

}  // namespace particlebench::bench
