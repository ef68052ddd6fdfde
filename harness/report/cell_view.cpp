#include "report/cell_view.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/cell.hpp"
#include "core/text.hpp"

namespace particlebench::bench {

std::string percent(double share) { return shortest(std::round(share * 10000) / 100) + "%"; }

std::vector<CellView> by_cell(const std::vector<Record>& records) {
  std::vector<CellView> cells;
  for (const Record& record : records) {
    const Record* const previous = cells.empty() ? nullptr : cells.back().back();
    if (previous == nullptr || previous->cell != record.cell || previous->build != record.build)
      cells.emplace_back();
    cells.back().push_back(&record);
  }
  return cells;
}

static std::vector<std::string> setting_parts(const Record& record) {
  std::vector<std::string> parts{
      (record.build.empty() ? "" : "[" + printable(record.build) + "] ") +
      printable(record.workload)};
  const auto add = [&](const Record::Count& count, std::uint64_t usual, const char* unit) {
    if (count && count != usual) parts.push_back(with_commas(*count) + unit);
  };
  add(record.live, 0, " live");
  add(record.count, 0, " blocks");
  add(record.alignment, 8, "-byte alignment");
  if (record.instances > 1U) add(record.emitters, 1, " emitters");
  if (record.model == basic_model) {
    add(record.particle_bytes, core_particle_bytes, " bytes");
  } else if (!record.model.empty()) {
    parts.push_back(record.model + " model");
  }
  if (!record.kernel.empty() && record.kernel != "euler")
    parts.push_back(record.kernel + " kernel");
  if (record.heap == "aged") parts.emplace_back("aged heap");
  if (record.cache == "cold") parts.emplace_back("cold cache");
  if (record.render == 1U) parts.emplace_back("rendered");
  if (record.sort == 1U) parts.emplace_back("sorted");
  if (record.paused > 0.0) parts.push_back(percent(*record.paused) + " paused");
  if (record.hidden > 0.0) parts.push_back(percent(*record.hidden) + " hidden");
  add(record.threads, 1, " threads");
  return parts;
}

std::string setting_title(const Record& record) { return join(setting_parts(record), ", "); }

std::vector<CellView> longest_cells(const std::vector<Record>& records) {
  std::vector<CellView> cells = by_cell(records);
  std::map<std::pair<std::string, Record::Real>, Record::Count> most_loops;
  const auto most_for = [&](const Record& record) -> Record::Count& {
    return most_loops[{setting_title(record), record.dt}];
  };
  for (const CellView& cell : cells)
    most_for(*cell.front()) = std::max(most_for(*cell.front()), cell.front()->loops);
  std::erase_if(
      cells, [&](const CellView& cell) { return cell.front()->loops != most_for(*cell.front()); });
  return cells;
}

const CatalogEntry& entry_of(const Record& record) {
  static const CatalogEntry unknown;
  const CatalogEntry* const entry =
      find_strategy(record.command == "run" ? Command::run : Command::alloc, record.catalog_name);
  return entry != nullptr ? *entry : unknown;
}

bool takes_packs(const Record& record) {
  const ModelEntry* const model = find_model(record.model);
  return record.kernel != "full" && (model == nullptr || model->simd);
}

const Record* winner_of(const CellView& cell) {
  const auto found = std::ranges::find(cell, Record::Count(1), &Record::winner);
  return found == cell.end() ? nullptr : *found;
}

bool keeps(const Record& record, std::string_view trait) {
  return record.keeps.find(trait) != std::string::npos;
}

const Record* row_of(const CellView& cell, std::string_view strategy) {
  const auto found = std::ranges::find(cell, strategy, &Record::strategy);
  return found == cell.end() || (*found)->status != "ok" ? nullptr : *found;
}

double frame_seconds(const Record& record) {
  return record.seconds.value_or(0) / static_cast<double>(record.loops.value_or(1));
}

std::string doubts_about(const CellView& rows) {
  std::set<std::string> doubts;
  for (const Record* record : rows) doubts.insert(record->why_unsettled);
  doubts.erase("");
  return join({doubts.begin(), doubts.end()}, "; ");
}

std::string dt_words(double dt) {
  // A dt such as 1/60 has no short decimal.
  const double hertz = std::round(1 / dt);
  return shortest(dt).size() > 8 && 1 / hertz == dt ? shortest(hertz) + " Hz"
                                                    : "dt " + shortest(dt);
}

std::vector<std::string> title_parts(const Record& record) {
  std::vector<std::string> parts = setting_parts(record);
  if (record.dt) parts.push_back(dt_words(*record.dt));
  parts.push_back(with_commas(record.loops.value_or(0)) + " loops");
  if (record.seed != default_seed) parts.push_back("seed " + std::to_string(*record.seed));
  return parts;
}

std::string cell_title(const Record& record) { return join(title_parts(record), ", "); }

}  // namespace particlebench::bench
