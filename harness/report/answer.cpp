#include "report/answer.hpp"

#include <algorithm>
#include <set>

#include "analysis/ranking.hpp"
#include "analysis/recommendation.hpp"
#include "catalog/lookup.hpp"
#include "core/text.hpp"
#include "report/cell_view.hpp"
#include "report/cell_words.hpp"
#include "report/remedy.hpp"
#include "report/usage.hpp"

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

// Beside a game's frame, the 2004 workload's savings are too small to sway anything.
std::vector<CellView> cells_to_answer(const std::vector<Record>& records) {
  std::vector<CellView> cells = longest_cells(records);
  std::erase_if(cells, [&](const CellView& cell) {
    return cell.front()->command != "run" || cell.front()->build != records.front().build;
  });
  const auto from_2004 = [](const CellView& cell) {
    return cell.front()->workload == "classic" && cell.front()->model == basic_model;
  };
  if (std::ranges::any_of(cells,
                          [](const CellView& cell) { return cell.front()->model != basic_model; }))
    std::erase_if(cells, from_2004);
  return cells;
}

Choices choices_in(const CellView& cell) {
  const Record& best = *winner_of(cell);
  Choices choices{.winner = best.strategy, .vector_qualifies = best.swap_vector_qualifies == 1U};
  if (best.swap_vector_ratio)
    choices.vector_seconds = frame_seconds(best) / *best.swap_vector_ratio;
  for (const Record* row : cell) {
    if (row->qualifies == 1U) choices.frame_seconds[row->strategy] = frame_seconds(*row);
    if (row->strategy != usual_baseline(Command::run)) continue;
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
  if (names == Lines{std::string(simd_vector)})
    return "Use " + names.front() + ": keep your vector, and update it with SIMD where it lies.";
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

// A vector with SIMD has all of the gain but the layout's.
std::string causes_of(const Pick& pick) {
  const Record* const packed = row_of(pick.cell, simd_vector);
  if (packed == nullptr || pick.row->family != "soa" || !packed->swap_vector_ratio ||
      !pick.row->swap_vector_ratio)
    return "";
  return significant(1 / *packed->swap_vector_ratio, 3) +
         "x from SIMD, which your own vector can have, and " +
         significant(*packed->swap_vector_ratio / *pick.row->swap_vector_ratio, 3) +
         "x more from " +
         (pick.row->threads > 1U ? "the layout and the threads" : "changing the layout");
}

std::string rival_of(const Pick& pick) {
  const Record* const rival = row_of(pick.cell, by_hand);
  if (rival == nullptr || rival->speed() * worthwhile_lead > pick.row->speed()) return "";
  return "loops written by hand for this one model are " +
         speed_words(rival->speed() / pick.row->speed()) + " again";
}

std::string making_of(const Record& row) {
  const double making = row.making_ns.value_or(0) / 1e9;
  if (making <= frame_seconds(row) / 10) return "";
  const double vector = frame_seconds(row) / row.swap_vector_ratio.value_or(1);
  return "making the newborns adds " + human_time(making) + " to any container, which leaves " +
         speed_words((frame_seconds(row) + making) / (vector + making));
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
    for (const std::string& detail : {causes_of(pick), rival_of(pick), making_of(*pick.row)}) {
      if (!detail.empty()) lines.push_back("  - " + detail);
    }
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

// These come first, since the rest of the answer may change once they are mended.
Lines lost_packs_in(const std::vector<CellView>& cells) {
  Lines lines;
  for (const CellView& cell : cells) {
    for (const Record* row : cell) {
      const std::size_t at = row->note.find(without_packs_note);
      if (at == std::string::npos) continue;
      const std::string line = "The model " + in_quotes(row->model) + " ran without SIMD packs: " +
                               row->note.substr(at + without_packs_note.size()) + ".";
      if (std::ranges::count(lines, line) == 0) lines.push_back(line);
    }
  }
  return lines;
}

void add_conditions(const Record& row, Lines& lines) {
  lines.push_back("Measured against swap-vector, a std::vector with swap-remove, on " +
                  printable(row.machine) + ", " + printable(row.compiler) + ".");
  const std::string flags = chosen_flags(row.flags);
  lines.push_back("Built with " + (flags.empty() ? "no flags" : printable(flags)) + ", for " +
                  simd_words(row.simd) +
                  ". For your game's flags: scripts/bench --flags=\"-O2 ...\"");
}

void add_code(const std::vector<Pick>& picks, const Lines& names, Lines& lines) {
  const Record& row = *picks.front().row;
  const CatalogEntry* const entry = entry_of(row);
  Lines code = entry != nullptr ? starter_code(entry->info, row.declaration) : Lines{};
  if (code.empty()) {
    code = lines_to_paste(row);
  } else if (!row.link.empty()) {
    code.push_back("// Link with " + row.link);
  }
  lines.push_back("To use " + row.strategy + " (docs/games.md has the rest" +
                  (names.size() > 1 ? ", and `particlebench list --code NAME` the others" : "") +
                  "):");
  for (const std::string& line : code) lines.push_back("    " + line);
}

}  // namespace

std::vector<std::string> answer_for(const std::vector<Record>& records) {
  std::vector<CellView> cells = cells_to_answer(records);
  const auto undecided = [](const CellView& cell) { return winner_of(cell) == nullptr; };
  if (std::ranges::all_of(cells, undecided))
    return cells.empty() ? Lines{} : remedy_for(cells.front());
  std::erase_if(cells, undecided);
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
  Lines lines = lost_packs_in(cells);
  lines.push_back(advice.keep_vector ? "Keep your vector: nothing here saves enough to matter."
                                     : headline(picks, names));
  add_conditions(first, lines);
  add_cells(picks, advice.keep_vector || names.size() > 1, lines);
  if (const std::string doubts = doubts_about(rows); !doubts.empty())
    lines.push_back("Not all settled: " + doubts + ".");
  if (!advice.keep_vector) add_sacrifices(picks.front(), lines);
  if (user_catalog().models.empty()) {
    lines.emplace_back("To measure your own particle, copy examples/own_model/spark.cpp, and run:");
    lines.emplace_back("    scripts/bench --with spark.cpp --preset scene");
  }
  if (!advice.keep_vector) add_code(picks, names, lines);
  return lines;
}

}  // namespace particlebench::bench
