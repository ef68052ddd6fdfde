#include <algorithm>
#include <iostream>
#include <map>

#include "catalog/lookup.hpp"
#include "commands/commands.hpp"
#include "configured.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "report/cell_view.hpp"
#include "report/result_store.hpp"
#include "report/tables.hpp"
#include "runner/worker_handle.hpp"

namespace particlebench::bench {
namespace {

using Axes = std::map<std::string, std::string>;

std::vector<Axes> checks_for(Command command, const SweepFlags& given) {
  if (command == Command::alloc) {
    return {{{"pattern", "bulk,churn,mixed,frame"}, {"count", "3000"}, {"loops", "50"}},
            {{"pattern", "engine"}, {"count", "200"}, {"loops", "2"}, {"alignment", "16"}},
            {{"threads", "2"}, {"loops", "50"}}};
  }
  std::vector<std::string> every_model;
  for (const ModelEntry& model : models()) every_model.emplace_back(model.name);
  const std::string chosen =
      given.settings.contains("model") ? given.settings.at("model") : join(every_model, ",");
  std::vector<Axes> checks{
      {{"model", chosen},
       {"workload", "fountain,sparks,explosions,waves"},
       {"live", "200"},
       {"loops", "400"},
       {"instances", "3"},
       {"render", "true"},
       {"threads", "2"}},
      {{"model", chosen}, {"workload", "steady"}, {"live", "300"}, {"loops", "100"}}};
  const std::vector<std::string> names = split(lower(chosen), ',');
  const bool all_sort = std::ranges::all_of(names, [](const std::string& name) {
    return find_model(name) != nullptr && find_model(name)->sorts;
  });
  checks.insert(checks.begin() + 1, {{"model", chosen},
                                     {"workload", "explosions"},
                                     {"live", "40"},
                                     {"loops", "150"},
                                     {"instances", "5"},
                                     {"paused", "20%"},
                                     {"hidden", "20%"},
                                     {"sort", all_sort ? "true" : "false"}});
  if (std::count(names.begin(), names.end(), basic_model) != 0) {
    const bool has_fixed = std::ranges::count(split(verified_sizes, ','), "36") != 0;
    checks.back().insert(
        {{"size", verified_sizes},
         {"kernel", has_fixed ? "euler,collide,full,fixed" : "euler,collide,full"}});
  }
  return checks;
}

struct Score {
  std::string strategy;
  int agreed = 0;
  bool failed = false;
  std::string status = "skipped";
  std::string detail;

  void add(const CaseOutcome& outcome, const std::string& cell) {
    const bool notable =
        is_failure(outcome.status) || (outcome.status == Status::lossy && status != "lossy");
    if (failed || (outcome.status == Status::skipped && status != "skipped")) return;
    agreed += outcome.status == Status::ok ? 1 : 0;
    if (status == "lossy" && !notable) return;
    failed = is_failure(outcome.status);
    status = status_names[static_cast<std::size_t>(outcome.status)];
    detail = outcome.status == Status::ok
                 ? "agrees with the reference in " + counted(agreed, "cell")
                 : printable(outcome.note) + (notable ? " (" + cell + ")" : "");
  }
};

std::vector<Sweep> sweeps_for(Command command, const SweepFlags& given) {
  std::vector<Sweep> sweeps;
  for (const Axes& axes : checks_for(command, given)) {
    SweepFlags flags = given;
    flags.settings.erase(command == Command::run ? "allocator" : "strategy");
    flags.settings.erase("model");
    flags.settings.insert(axes.begin(), axes.end());
    sweeps.push_back(make_sweep(command, flags));
  }
  return sweeps;
}

bool verify(const std::vector<Sweep>& sweeps, const std::vector<Build>& builds) {
  std::vector<Score> scores;
  for (const StrategyName& strategy : sweeps.front().strategies)
    scores.push_back({.strategy = strategy.label});
  for (const Sweep& sweep : sweeps) {
    const RunContext context{.sweep = &sweep, .builds = builds};
    for (const PlannedCell& planned : make_plan(sweep).cells) {
      const std::vector<CaseOutcome> outcomes = prove_cell(context, planned);
      const std::string title =
          setting_title(describe_case(context, planned, planned.cases.front()));
      for (std::size_t i = 0; i < scores.size(); ++i) scores[i].add(outcomes[i], title);
    }
  }
  std::vector<TextRow> rows{
      {sweeps.front().command == Command::run ? "strategy" : "allocator", "status"}};
  for (const Score& score : scores) rows.push_back({score.strategy, score.status, score.detail});
  print_table(std::cout, rows, "lll");
  std::cout << '\n' << std::flush;
  return std::none_of(scores.begin(), scores.end(),
                      [](const Score& score) { return score.failed; });
}

}  // namespace

int verify_command(const CommandLine& line) {
  const bool containers_named =
      line.sweep.settings.contains("strategy") || line.sweep.settings.contains("model");
  const bool allocators_named = line.sweep.settings.contains("allocator");
  std::vector<std::vector<Sweep>> parts;
  if (containers_named || !allocators_named) parts.push_back(sweeps_for(Command::run, line.sweep));
  if (allocators_named || !containers_named)
    parts.push_back(sweeps_for(Command::alloc, line.sweep));
  std::set<std::string> cases;
  for (const std::vector<Sweep>& sweeps : parts) {
    for (const Sweep& sweep : sweeps) cases.merge(make_plan(sweep).case_names(false));
  }
  const std::vector<Build> builds = provide_builds(parts[0][0].builds, cases);
  os::handle_signals();
  bool all_passed = true;
  for (const std::vector<Sweep>& sweeps : parts) all_passed = verify(sweeps, builds) && all_passed;
  std::cout << (all_passed ? "No strategy failed.\n" : "Some strategies failed.\n");
  return all_passed ? exit_ok : exit_failed;
}

}  // namespace particlebench::bench
