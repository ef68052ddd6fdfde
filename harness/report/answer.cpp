#include "report/answer.hpp"

#include <algorithm>
#include <set>

#include "analysis/recommendation.hpp"
#include "catalog/lookup.hpp"
#include "core/text.hpp"
#include "report/cell_view.hpp"
#include "report/cell_words.hpp"

namespace particlebench::bench {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t most_cells_shown = 6;

// A cell, by the row that is recommended for it.
struct Pick {
  CellView cell;
  const Record* row;

  double saving() const {
    return frame_seconds(*row) * (1 / row->swap_vector_ratio.value_or(1) - 1);
  }
};

std::vector<CellView> decided_cells(const std::vector<Record>& records) {
  std::vector<CellView> cells = longest_cells(records);
  std::erase_if(cells, [&](const CellView& cell) {
    return cell.front()->command != "run" || cell.front()->build != records.front().build ||
           winner_of(cell) == nullptr;
  });
  return cells;
}

Choices choices_in(const CellView& cell) {
  const Record& best = *winner_of(cell);
  // It is timed even when it is no row, and keeps nothing but grouping.
  Choices choices{
      .winner = best.strategy,
      .vector_qualifies = !best.memory_budget && (best.needs.empty() || best.needs == "grouping")};
  if (best.swap_vector_ratio)
    choices.vector_seconds = frame_seconds(best) / *best.swap_vector_ratio;
  for (const Record* row : cell) {
    if (row->qualifies == 1U) choices.frame_seconds[row->strategy] = frame_seconds(*row);
    if (row->strategy != usual_baseline(Command::run)) continue;
    choices.vector_qualifies = row->qualifies == 1U;
    choices.vector_is_behind = row->winner != 1U && row->tied_with_winner != 1U;
  }
  return choices;
}

// "Use A up to 2,500 particles, and B from 25,000.", if that measure separates them.
std::string changeover(std::vector<Pick> picks, auto measure, const std::string& unit) {
  std::ranges::stable_sort(picks, {}, [&](const Pick& pick) { return measure(*pick.row); });
  const auto changes = [](const Pick& a, const Pick& b) {
    return a.row->strategy != b.row->strategy;
  };
  const auto last = std::ranges::adjacent_find(picks, changes);
  const Record& below = *last[0].row;
  const Record& above = *last[1].row;
  if (std::adjacent_find(last + 1, picks.end(), changes) != picks.end() ||
      measure(below) == measure(above))
    return "";
  return "Use " + below.strategy + " up to " + with_commas(measure(below)) + unit + ", and " +
         above.strategy + " from " + with_commas(measure(above)) + ".";
}

std::string headline(const std::vector<Pick>& picks, const Lines& names) {
  if (names.size() == 1) return "Use " + names.front() + ".";
  for (const std::string& sentence :
       {changeover(
            picks, [](const Record& row) { return row.instances.value_or(1); }, " instances"),
        changeover(
            picks, [](const Record& row) { return row.particle_bytes.value_or(0); },
            " bytes a particle"),
        changeover(picks, particles_in_all, " particles")}) {
    if (!sentence.empty()) return sentence;
  }
  return "No one container suits every case: use " + join(names, " or ") + ", as below.";
}

std::string gain_of(const Pick& pick) {
  const Record& row = *pick.row;
  if (!row.swap_vector_ratio || row.strategy == usual_baseline(Command::run))
    return human_time(frame_seconds(row)) + " a frame";
  const double saving = std::abs(pick.saving());
  return speed_words(*row.swap_vector_ratio) + (pick.saving() < 0 ? ", costs " : ", saves ") +
         significant(saving * 1e6, saving < 1e-4 ? 2 : 3) + " us (" +
         significant(100 * saving / game_frame_seconds, 2) + "% of a 60 Hz frame)";
}

// Those that save the most, and one for each strategy, in the order that they were measured.
void add_cells(std::vector<Pick> picks, bool with_names, Lines& lines) {
  const std::size_t all = picks.size();
  std::set<std::string> named;
  const auto firsts = std::ranges::stable_partition(
      picks, [&](const Pick& pick) { return named.insert(pick.row->strategy).second; });
  picks.erase(picks.begin() + static_cast<std::ptrdiff_t>(
                                  std::min(all, std::max(most_cells_shown, all - firsts.size()))),
              picks.end());
  std::ranges::sort(picks, {}, [](const Pick& pick) { return pick.row->cell; });
  std::string setup;
  for (const Pick& pick : picks) {
    if (setup != setup_words(*pick.row)) lines.push_back((setup = setup_words(*pick.row)) + ":");
    lines.push_back("  " + load_words(*pick.row) + ": " +
                    (with_names ? pick.row->strategy + ", " : "") + gain_of(pick));
  }
  if (all > picks.size())
    lines.push_back("  and " + counted(all - picks.size(), "more case") + ", in the tables");
}

void add_sacrifices(const Pick& pick, Lines& lines) {
  bool any = false;
  for (const auto& [trait, words] : trait_words) {
    if (keeps(*pick.row, trait)) continue;
    if (!std::exchange(any, true))
      lines.push_back("What " + pick.row->strategy + " gives up, and the best that keeps it, for " +
                      load_words(*pick.row) + ":");
    const Record* const other = fastest_keeping(pick.cell, trait);
    std::string line = "  " + std::string(words) + ": " +
                       (other != nullptr ? other->strategy : "none in this run");
    if (other != nullptr && other->swap_vector_ratio &&
        other->strategy != usual_baseline(Command::run))
      line += ", " + speed_words(*other->swap_vector_ratio);
    lines.push_back(line);
  }
}

}  // namespace

std::vector<std::string> answer_for(const std::vector<Record>& records) {
  const std::vector<CellView> cells = decided_cells(records);
  if (cells.empty()) return {};
  std::vector<Choices> choices;
  choices.reserve(cells.size());
  for (const CellView& cell : cells) choices.push_back(choices_in(cell));
  const Recommendation advice = recommend(choices);

  std::vector<Pick> picks;
  CellView rows;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string& name = advice.keep_vector ? choices[i].winner : advice.by_cell[i];
    picks.push_back({cells[i], *std::ranges::find(cells[i], name, &Record::strategy)});
    rows.push_back(picks.back().row);
  }
  std::ranges::stable_sort(picks, std::greater{}, &Pick::saving);
  Lines names;
  for (const Pick& pick : picks) {
    if (std::ranges::count(names, pick.row->strategy) == 0) names.push_back(pick.row->strategy);
  }

  const Record& first = *picks.front().row;
  Lines lines{advice.keep_vector ? "Keep your vector: nothing here saves enough to matter."
                                 : headline(picks, names),
              "Measured against swap-vector, a std::vector with swap-remove, on " +
                  printable(first.machine) + ", " + printable(first.compiler) + "."};
  add_cells(picks, advice.keep_vector || names.size() > 1, lines);
  if (const std::string doubts = doubts_about(rows); !doubts.empty())
    lines.push_back("Not all settled: " + doubts + ".");
  if (!advice.keep_vector) {
    add_sacrifices(picks.front(), lines);
    lines.emplace_back("To use it (docs/games.md has the rest):");
    for (const std::string& name : names) {
      const auto pick =
          std::ranges::find(picks, name, [](const Pick& one) { return one.row->strategy; });
      for (const std::string& line : lines_to_paste(*pick->row)) lines.push_back("    " + line);
    }
  }
  if (const ModelEntry* const model = find_model(first.model);
      model != nullptr && !model->simd_advice.empty())
    lines.push_back("SIMD was not used for all of this model: " + std::string(model->simd_advice) +
                    ".");
  if (user_catalog().models.empty()) {
    lines.emplace_back("To measure your own particle, copy examples/own_model/spark.cpp, and run:");
    lines.emplace_back("    scripts/bench --with spark.cpp --preset game");
  }
  return lines;
}

}  // namespace particlebench::bench
