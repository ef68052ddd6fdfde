#include "report/cell_view.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "catalog/build_info.hpp"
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

std::string setup_words(const Record& record) {
  std::string words =
      "The " + with_commas(record.particle_bytes.value_or(0)) + "-byte particle of the model '" +
      record.model + "', " +
      (record.kernel.empty() ? "updated" : "moved by the " + record.kernel + " kernel") +
      (record.sort == 1U     ? ", drawn and sorted"
       : record.render == 1U ? " and drawn"
                             : "") +
      ", with " + record.cache + " caches";
  if (record.paused > 0.0) words += ", " + percent(*record.paused) + " paused";
  if (record.hidden > 0.0) words += ", " + percent(*record.hidden) + " hidden";
  if (record.heap == "aged") words += ", on an aged heap";
  if (record.threads > 1U) words += ", with " + counted(*record.threads, "thread");
  return words;
}

std::uint64_t particles_in_all(const Record& record) {
  if (record.live) return *record.live * record.instances.value_or(1);
  const double mean = static_cast<double>(record.updates.value_or(0)) /
                      static_cast<double>(record.loops.value_or(1)) /
                      (1 - record.paused.value_or(0));
  return static_cast<std::uint64_t>(std::llround(mean));
}

std::string load_words(const Record& record, bool brief) {
  const std::uint64_t emitters = record.emitters.value_or(1);
  const std::uint64_t all = particles_in_all(record);
  std::vector<std::string> asides;
  if (record.workload != "steady") asides.push_back(printable(record.workload));
  if (record.dt && record.dt != 1.0 / 60) asides.push_back(dt_words(*record.dt));
  const std::string name = asides.empty() ? "" : " (" + join(asides, ", ") + ")";
  if (emitters == 1) return (record.live ? "" : "about ") + with_commas(all) + " particles" + name;
  if (record.live)
    return with_commas(emitters) + (brief ? " of " : " emitters of ") + with_commas(*record.live) +
           name;
  return with_commas(emitters) + " emitters with about " + with_commas(all) + " particles in all" +
         name;
}

std::string speed_words(double ratio) {
  return ratio < 1 ? significant(1 / ratio, 3) + "x as fast" : significant(ratio, 3) + "x the time";
}

std::string remark_on(const Record& record) {
  const std::string note = printable(record.note);
  return record.status == "ok" ? note : record.status + (note.empty() ? "" : ": " + note);
}

std::string chosen_flags(const std::string& flags) {
  std::vector<std::string> chosen;
  for (const std::string& flag : without_our_flags(split(flags, ' '))) {
    const auto is_level = [](const std::string& word) { return word.find('O') == 1; };
    if (is_level(flag)) std::erase_if(chosen, is_level);  // the last one counts
    if (!flag.empty() && !flag.ends_with("DNDEBUG")) chosen.push_back(flag);
  }
  return join(chosen, " ");
}

std::string simd_words(const std::string& target) {
  if (target.starts_with("AVX3")) return "AVX-512, 16 floats at a time";
  if (target == "AVX2") return "AVX2, 8 floats at a time";
  const bool four = target.starts_with("SS") || target.starts_with("NEON");
  return printable(target) + (four ? ", 4 floats at a time" : "");
}

std::string conditions_of(const Record& record) {
  std::vector<std::string> parts;
  if (!record.needs.empty()) parts.push_back("keeps " + join(split(record.needs, ' '), " and "));
  if (record.memory_budget)
    parts.push_back("fits in " + human_bytes(static_cast<double>(*record.memory_budget)));
  return parts.empty() ? "" : " that " + join(parts, " and ");
}

std::vector<std::string> lines_to_paste(const Record& record) {
  std::vector<std::string> lines;
  if (record.family == users_family) {
    lines.push_back("// It is in " + printable(record.header));
  } else if (record.family != "malloc") {
    lines.push_back("#include <" + record.header + ">");
  }
  if (!record.declaration.empty()) lines.push_back(record.declaration);
  if (!record.link.empty())
    lines.push_back("// Link with " + record.link +
                    (record.family == "malloc" ? "; your code stays as it is." : "."));
  if (lines.empty()) lines.emplace_back("// Keep the malloc that you have.");
  return lines;
}

}  // namespace particlebench::bench
