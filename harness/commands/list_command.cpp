#include <iostream>

#include "catalog/lookup.hpp"
#include "commands/commands.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "options/settings.hpp"
#include "report/answer.hpp"
#include "report/tables.hpp"
#include "workload/allocation_patterns.hpp"
#include "workload/workloads.hpp"

namespace particlebench::bench {
namespace {

std::string usage(const CatalogEntry& entry) {
  return entry.name + (entry.parameter.empty() ? "" : "[:" + entry.parameter + "]");
}

std::string summary(const CatalogEntry& entry) {
  return entry.summary +
         (entry.package.empty() ? "" : " (not built: install " + entry.package + ")");
}

void print_section(const std::vector<TextRow>& rows) {
  print_table(std::cout, rows, "llll");
  std::cout << '\n';
}

void print_named(const std::string& heading, const auto& items) {
  std::vector<TextRow> rows{{heading}};
  for (const auto& item : items)
    rows.push_back({std::string(item.name), std::string(item.summary)});
  print_section(rows);
}

int print_code(const StrategyName& strategy) {
  const CatalogEntry& info = *find_strategy(Command::run, strategy.name);
  const std::string declaration = declaration_of(info, strategy.parameter, {});
  const std::vector<std::string> lines = frame_code(info, declaration, &models().back());
  if (lines.empty())
    throw UsageError(strategy.name + " is only for comparison, with no class to ship");
  std::cout << join(lines, "\n") << '\n';
  return exit_ok;
}

}  // namespace

int list_command(const CommandLine& line) {
  if (line.workload_names) {
    for (const BuiltinWorkload& workload : builtin_workloads()) std::cout << workload.name << '\n';
    return exit_ok;
  }
  if (!line.code_for.empty()) return print_code(parse_strategy(Command::run, line.code_for));
  std::vector<TextRow> rows{{"run --strategy", "keeps", "when full"}};
  for (const CatalogEntry& entry : catalog_for(Command::run)) {
    rows.push_back(
        {usage(entry), entry.keeps, entry.is_reference() ? "" : entry.when_full, summary(entry)});
  }
  print_section(rows);

  rows = {{"alloc --allocator", "sizes", "threads"}};
  for (const CatalogEntry& entry : catalog_for(Command::alloc)) {
    rows.push_back({usage(entry), entry.one_size ? "one" : "any", entry.threaded ? "any" : "one",
                    summary(entry)});
  }
  print_section(rows);

  print_named("run --model", models());
  print_named("run --workload", builtin_workloads());
  print_named("alloc --pattern", allocation_patterns());
  rows = {{"run --preset"}};
  for (const Preset& preset : presets())
    rows.push_back({std::string(preset.name), preset_description(preset)});
  print_section(rows);
  std::cout << "Any strategy or allocator can end in @mimalloc, @jemalloc or @tcmalloc.\n";
  return exit_ok;
}

}  // namespace particlebench::bench
