#include "report/verdict.hpp"

#include <algorithm>
#include <cmath>

#include "catalog/lookup.hpp"
#include "core/text.hpp"
#include "report/cell_view.hpp"
#include "report/cell_words.hpp"

namespace particlebench::bench {
namespace {

std::string margin(const CellView& cell, const Record& best) {
  const std::string rival =
      best.swap_vector_ratio ? std::string(usual_baseline(Command::run)) : best.baseline;
  const Record::Real ratio = best.swap_vector_ratio ? best.swap_vector_ratio : best.ratio;
  if (!ratio || best.strategy == rival) return "";
  const Record* const row = row_of(cell, rival);
  if (row != nullptr && row->tied_with_winner == 1U) return ", level with " + rival;
  const bool unsure = row != nullptr && row->unresolved_with_winner == 1U;
  return (*ratio < 1 ? ", " : ", taking ") + speed_words(*ratio) + (*ratio < 1 ? " as " : " of ") +
         rival + (unsure ? ", which is within the noise" : "");
}

std::string names_marked(CellView cell, Record::Count Record::* column) {
  constexpr std::size_t most_named = 5;
  std::erase_if(cell, [&](const Record* record) { return record->*column != 1U; });
  std::ranges::stable_sort(cell, {}, &Record::speed);
  std::vector<std::string> names;
  for (const Record* other : cell) names.push_back(other->strategy);
  const std::size_t more = names.size() - std::min(names.size(), most_named);
  names.resize(names.size() - more);
  return join(names, ", ") + (more != 0 ? " and " + std::to_string(more) + " more" : "");
}

std::string close_rivals(const CellView& cell) {
  std::vector<std::string> parts;
  if (const std::string names = names_marked(cell, &Record::tied_with_winner); !names.empty())
    parts.push_back("tied with " + names);
  if (const std::string names = names_marked(cell, &Record::unresolved_with_winner); !names.empty())
    parts.push_back("unresolved against " + names);
  return parts.empty() ? "" : " (" + join(parts, "; ") + ")";
}

std::string costs(const Record& best) {
  std::vector<std::string> parts;
  if (best.command == "run") {
    const double frame = frame_seconds(best);
    parts.push_back(human_time(frame) + " a frame (" + significant(frame * 60 * 100, 2) +
                    "% of one at 60 Hz)");
  } else {
    parts.push_back(significant(best.ns_per_op.value_or(0), 3) + " ns an operation");
    if (best.ratio && best.strategy != best.baseline) {
      const double saved = frame_seconds(best) * (1 / *best.ratio - 1);
      parts.push_back(significant(std::abs(saved) * 1e6, 3) +
                      (saved < 0 ? " us lost" : " us saved") + " in a frame of " +
                      with_commas(best.operations.value_or(0) / best.loops.value_or(1)) +
                      " operations");
    }
  }
  if (best.frame_max_ns) parts.push_back("worst frame " + human_time(*best.frame_max_ns / 1e9));
  if (const Record::Count memory = best.memory_bytes)
    parts.push_back(human_bytes(static_cast<double>(*memory)));
  if (best.update_only_ratio)
    parts.push_back(significant(*best.update_only_ratio, 3) + "x the time of update-only");
  return join(parts, ", ");
}

std::string sacrifices(const CellView& cell, const Record& best) {
  std::vector<std::string> lost;
  for (const auto& [trait, words] : trait_words) {
    if (!keeps(best, trait)) lost.emplace_back(words);
  }
  std::string text = lost.empty() ? "" : "    It gives up " + join(lost, ", ") + ".\n";
  const Record* const grouped = fastest_keeping(cell, "grouping");
  if (keeps(best, "grouping") || grouped == nullptr) return text;
  return text + "    With --needs grouping: " + grouped->strategy + ", in " +
         significant(grouped->speed() / best.speed(), 3) + "x the time.\n";
}

void print_cell_verdict(std::ostream& out, const CellView& cell) {
  out << "  " << cell_title(*cell.front()) << '\n';
  const Record* const winner = winner_of(cell);
  if (winner == nullptr) {
    const auto idle = [](const Record* row) { return row->status == "ok" && row->updates == 0U; };
    if (std::ranges::any_of(cell, idle)) {
      out << "    No winner: nothing was spawned, or nothing was alive in the timed frames.\n";
      return;
    }
    const bool any_sound = std::any_of(cell.begin(), cell.end(),
                                       [](const Record* record) { return record->status == "ok"; });
    out << (any_sound ? "    None qualifies: the run has no strategy" + conditions_of(*cell.front())
                      : "    No strategy did all of the work")
        << ".\n";
    return;
  }
  const Record& best = *winner;
  const Record* const rival = row_of(cell, by_hand);
  out << (rival != nullptr && rival->speed() < best.speed() ? "    Fastest header" : "    Fastest")
      << conditions_of(best) << ": " << best.strategy << close_rivals(cell);
  out << margin(cell, best) << ".\n    " << costs(best) << ".\n";
  if (const std::string doubts = doubts_about(cell); !doubts.empty()) {
    out << (best.settled == 1U ? "    Some of its rivals are not" : "    Not")
        << " settled: " << doubts << ".\n";
  }
  if (best.command == "run") out << sacrifices(cell, best);
  for (const std::string& line : lines_to_paste(best)) out << "    " << line << '\n';
}

}  // namespace

void print_verdict(std::ostream& out, const std::vector<Record>& records) {
  if (!records.empty()) out << "\nVerdict\n";
  for (const CellView& cell : longest_cells(records)) print_cell_verdict(out, cell);
}

}  // namespace particlebench::bench
