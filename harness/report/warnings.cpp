#include "report/warnings.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.hpp"
#include "report/cell_view.hpp"

namespace particlebench::bench {
namespace {

constexpr double notable_noise = 0.02;

struct Excess {
  std::set<Record::Count> cells;
  double worst = 0;

  void note(const Record& record, double value, double notable) {
    if (value <= notable) return;
    cells.insert(record.cell);
    worst = std::max(worst, value);
  }

  std::string describe() const {
    return "by up to " + significant(100 * worst, 2) + "% in " + counted(cells.size(), "cell");
  }
};

void warn_about_cpus(std::ostream& out, const RunContext& context) {
  const CpuChoice& choice = context.cpus;
  if (!context.system.pinning) {
    out << "note: this system cannot pin a worker to a CPU, so each asks for the performance "
           "cores\n";
  } else if (!choice.kind.empty()) {
    out << "note: this machine has unlike cores, and the run keeps to the " << choice.kind
        << " ones; taskset or start /affinity chooses others\n";
  }
  if (choice.quota.value_or(1) < 1) {
    out << "warning: the control group allows " << significant(choice.quota.value_or(1), 2)
        << " of a CPU, and the slices that it interrupts are lost\n";
  }
  const std::vector<std::uint64_t>& threads = context.sweep->threads;
  const std::uint64_t most = threads.empty() ? 0 : std::ranges::max(threads);
  if (most > choice.width()) {
    out << "warning: --threads is more than the " << counted(choice.width(), "CPU")
        << (choice.width() < choice.cpus.size() ? " that the control group allows" : " here")
        << ", so threads will share them\n";
  } else if (most > choice.cores()) {
    out << "note: --threads is more than the " << counted(choice.cores(), "physical core")
        << " here, so some threads will share one\n";
  }
}

}  // namespace

void warn_before_run(std::ostream& out, const RunContext& context, const os::Machine& machine) {
  for (const Build& build : context.builds) {
    const std::string which =
        build.choice.name.empty() ? "this build" : "the build " + in_quotes(build.choice.name);
    if (!build.info.optimised)
      out << "warning: " << which
          << " is not optimised, so its times say little about a shipped game\n";
    if (build.info.sanitised)
      out << "warning: " << which
          << " is sanitised, so its times are the sanitiser's, and memory is not counted\n";
    if (build.info.fast_math)
      out << "note: " << which << " uses fast-math, so its work is checked by counts alone\n";
  }
  if (machine.emulated)
    out << "warning: this system is emulated, so the times say little about the real one\n";
  if (machine.frequency_scaling.value_or(false))
    out << "warning: CPU frequency scaling is on; the 'performance' governor gives steadier "
           "times\n";
  if (machine.load.value_or(0) > 0.75 * machine.cpus) {
    out << "warning: the machine is busy (load " << significant(*machine.load, 2) << " on "
        << machine.cpus << " CPUs), so times will be noisier\n";
  }
  warn_about_cpus(out, context);
  if (context.sweep->budget.most_rounds < 2) out << "note: one round gives no intervals\n";
}

void warn_about_workloads(std::ostream& out, const Plan& plan) {
  std::set<std::string> named;
  for (const PlannedCell& planned : plan.cells) {
    const Workload& workload = planned.cell.workload;
    if (workload.starts_empty || !workload.has_one_off_events()) continue;
    if (!named.insert(workload.name).second) continue;
    out << "warning: " << in_quotes(workload.name)
        << " has bursts or emitters that play only once, probably in the untimed warm-up; to time "
           "them, give them a 'duration' and 'loop', or set 'starts_empty'\n";
  }
}

void warn_after_run(std::ostream& out, const std::vector<Record>& records) {
  CellView unsettled;
  Excess noise;
  bool unmetered = false;
  for (const Record& record : records) {
    if (record.settled == 0U) unsettled.push_back(&record);
    noise.note(record, std::abs(record.noise_floor.value_or(1) - 1), notable_noise);
    unmetered = unmetered || (record.status == "ok" && !record.peak_bytes);
  }
  if (!unsettled.empty()) {
    out << "warning: " << counted(unsettled.size(), "case")
        << " did not settle: " << doubts_about(unsettled)
        << ".\n  Run again later, or with a longer --max-time in place of any --rounds\n";
  } else if (!noise.cells.empty()) {
    out << "warning: the baseline differed from itself " << noise.describe()
        << "; more --rounds or --loops would help\n";
  }
  if (unmetered)
    out << "note: the heap meter cannot see this build's malloc, so the memory columns are empty\n";
}

}  // namespace particlebench::bench
