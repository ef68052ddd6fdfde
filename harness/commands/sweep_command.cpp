#include <algorithm>
#include <iostream>

#include "analysis/standings.hpp"
#include "commands/commands.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"
#include "report/answer.hpp"
#include "report/progress.hpp"
#include "report/result_store.hpp"
#include "report/tables.hpp"
#include "report/warnings.hpp"
#include "runner/worker_handle.hpp"

namespace particlebench::bench {
namespace {

std::string title_of(const RunContext& context, const PlannedCell& planned) {
  return describe_case(context, planned, planned.cases.front()).title;
}

void print_dry_run(const RunContext& context, const Plan& plan) {
  for (const PlannedCell& planned : plan.cells)
    std::cout << "  " << title_of(context, planned) << '\n';
  const RoundBudget& budget = context.sweep->budget;
  std::cout << counted(plan.rows(), "case") << " in " << counted(plan.cells.size(), "cell") << ", "
            << (budget.exact ? counted(budget.most_rounds, "round") + " each"
                             : "each until it settles")
            << ": roughly " << human_time(std::max(1.0, plan.estimated_seconds())) << '\n';
  if (!context.sweep->out.empty())
    std::cout << "Results would go to " << printable(context.sweep->out) << '\n';
}

void print_heading(const RunContext& context) {
  std::cout << "particlebench " << this_build().version << " on " << os::machine().name() << '\n';
  for (const Build& build : context.builds) {
    std::cout << (build.choice.name.empty() ? "" : "[" + printable(build.choice.name) + "] ")
              << build.info.compiler << ' ' << build.info.flags << ", SIMD target "
              << build.info.simd << '\n';
  }
  if (!context.system.counters)
    std::cout << "The columns of hardware counters are empty, since "
              << context.system.why_no_counters << '\n';
}

void measure_cells(RunContext context, const Plan& plan, Host& host, ResultStore& store) {
  Progress progress(plan.cells.size(), plan.estimated_seconds());
  context.on_progress = [&](double share) { progress.advance(share); };
  for (const PlannedCell& planned : plan.cells) {
    progress.begin_cell(title_of(context, planned), planned.estimated_seconds);
    const std::vector<CaseOutcome> outcomes = measure_cell(
        context, planned, host, [&](const std::vector<CaseOutcome>& so_far, double limit) {
          return find_needs(*planned.sweep, planned, so_far, limit);
        });
    store.add(summarise(context, planned, outcomes, host.floor()));
  }
}

void measure_missing_cells(const RunContext& context, const Plan& plan, ResultStore& store) {
  Plan missing = plan;
  std::erase_if(missing.cells, [&](const PlannedCell& planned) { return store.has(planned); });
  if (missing.cells.size() != plan.cells.size()) {
    std::cerr << "resuming: " << plan.cells.size() - missing.cells.size() << " of "
              << plan.cells.size() << " cells are done\n";
  }
  Host host(context.cpus);
  measure_cells(context, missing, host, store);

  // A cell that was busy throughout took that for quiet, which only a later one can show.
  Plan misled = plan;
  std::erase_if(misled.cells, [&](const PlannedCell& planned) {
    return std::ranges::none_of(store.records(), [&](const Record& record) {
      const double limit = quiet_limit(host.floor());
      return record.cell == planned.index + 1 && limit > 0 && record.probe_floor > limit;
    });
  });
  if (misled.cells.empty()) return;
  std::cerr << "the host has become quieter, so " << counted(misled.cells.size(), "cell")
            << " will be measured again\n";
  measure_cells(context, misled, host, store);
}

// If a script started this run.
bool plot(const Words& scripts, const std::filesystem::path& folder) {
  if (scripts.empty()) return true;
  const Words flags{"plot", "--quiet", "--out=" + (folder / "plots").string(), "--",
                    folder.string()};
  return os::run_program(joined({scripts, flags}), os::Keep::nothing).status == 0;
}

void print_results(const CommandLine& line, const std::vector<Record>& records) {
  // A game's answer has a table of its own, which may hold all that was measured for it.
  const std::vector<CellView> cells = by_cell(records);
  const auto is_in_answer = [](const CellView& cell) {
    return std::ranges::all_of(cell, [&](const Record* row) {
      return row->timed() &&
             (is_classic(*row) || (has_steps(cell) && !entry_of(*row).step.empty()));
    });
  };
  if (line.switches.detail || std::ranges::none_of(cells, has_steps) ||
      !std::ranges::all_of(cells, is_in_answer))
    print_tables(std::cout, records, lower(line.sweep.preset) == "classic");
  if (line.switches.detail) print_detail(std::cout, records);
  if (const std::vector<std::string> answer = answer_for(records); !answer.empty())
    print_answer(std::cout << "\nAnswer\n", answer);
}

bool failed(const Record& record) {
  return is_failure(static_cast<Status>(
      std::find(status_names.begin(), status_names.end(), record.status) - status_names.begin()));
}

}  // namespace

int sweep_command(Command command, const CommandLine& line) {
  Sweep sweep = make_sweep(command, line.sweep);
  Plan plan = make_plan(sweep);
  RunContext context{.sweep = &sweep,
                     .builds = {{}},
                     .cpus = choose_kind(os::describe_cpus(os::allowed_cpus()), os::cpu_quota()),
                     .system = os::capabilities()};
  for (const std::string& note : sweep.notes) std::cerr << "note: " << note << '\n';
  if (!line.sweep.build.compilers.empty() && sweep.builds.size() == 1)
    std::cerr << "note: there is only one build to show; name more with --compiler or --flags\n";
  if (line.switches.dry_run) {
    // The user's code may fail to compile in any of its containers.
    if (!line.sweep.build.sources.empty()) provide_builds(sweep.builds, plan.case_names());
    print_dry_run(context, plan);
    return exit_ok;
  }
  if (!line.pack_into.empty()) {
    pack(line, sweep, plan.case_names());
    return exit_ok;
  }
  refuse_to_replace(sweep.out, line.switches);
  context.builds = provide_builds(sweep.builds, plan.case_names());
  const bool lost_a_build = context.builds.size() != sweep.builds.size();
  if (lost_a_build) {
    // A plan only counts them.
    sweep.builds.resize(context.builds.size());
    for (Sweep& part : sweep.parts) part.builds = sweep.builds;
    plan = make_plan(sweep);
  }
  os::handle_signals();
  ResultStore store(context, plan, line.switches);
  const std::string folder = printable(store.folder().string());
  os::Machine machine = os::machine();
  // A load average remembers a build that has ended.
  if (machine.load > 0.5 * machine.cpus) machine.load = os::cpus_busy_now();
  warn_before_run(std::cerr, context, machine);
  warn_about_workloads(std::cerr, plan);
  try {
    measure_missing_cells(context, plan, store);
  } catch (const Interrupted&) {
    store.flush();
    if (store.records().empty()) {
      std::cerr << "interrupted before any cell had finished; nothing in " << folder
                << " is from this run\n";
    } else {
      std::cerr << "interrupted; the finished cells are in " << folder
                << ", and --resume runs the rest\n";
    }
    return exit_interrupted;
  }
  if (plan.cells.empty()) store.add({});
  store.flush();

  warn_after_run(std::cerr, store.records());
  std::cerr << "wrote results.csv and results.json to " << folder << '\n';
  if (line.switches.detail || context.builds.size() > 1) print_heading(context);
  // The scripts set several builds side by side.
  if (line.switches.detail || context.builds.size() == 1 || line.sweep.build.scripts.empty())
    print_results(line, store.records());
  std::cout << std::flush;
  const auto failures = std::count_if(store.records().begin(), store.records().end(), failed);
  if (failures != 0)
    std::cerr << "particlebench: " << failures << " of " << store.records().size()
              << " cases failed\n";
  const bool plotted = store.records().empty() || plot(line.sweep.build.scripts, store.folder());
  return failures != 0 || lost_a_build || !plotted ? exit_failed : exit_ok;
}

}  // namespace particlebench::bench
