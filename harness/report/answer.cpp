#include "report/answer.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/ranking.hpp"
#include "core/text.hpp"
#include "report/tables.hpp"

namespace particlebench::bench {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t most_cells_shown = 8;

double saving_of(const Record& row, double ratio) { return frame_seconds(row) * (1 / ratio - 1); }

std::string gain_words(const Record& row, double ratio, const std::string& rival,
                       bool with_saving) {
  std::string words = ", " + speed_words(ratio) + (ratio < 1 ? " as " : " of ") + rival;
  if (!with_saving || ratio >= 1) return words;
  return words + ", saves " + human_time(saving_of(row, ratio)) + " a frame";
}

std::string why_no_winner(const CellView& cell) {
  const auto first_ok = std::ranges::find(cell, "ok", &Record::status);
  if (first_ok == cell.end()) return "no strategy did all of the work.";
  if ((*first_ok)->updates == 0U)
    return "nothing was spawned, or nothing was alive in the timed frames.";
  const std::string conditions = conditions_of(**first_ok);
  return "this run has no strategy" + (conditions.empty() ? " that you can ship" : conditions) +
         ". " +
         ((*first_ok)->swap_vector_qualifies == 1U ? "swap-vector would do."
                                                   : "`particlebench list` shows the others.");
}

std::string range_words(std::span<const double> ratios) {
  const auto [least, most] = std::ranges::minmax(ratios);
  const auto tenths = [](double ratio) { return significant(ratio, ratio < 1.1 ? 3 : 2); };
  return tenths(least) + (tenths(most) == tenths(least) ? "" : " to " + tenths(most));
}

// For cells with one winner: how the others fare against it, a family at a time.
void add_common_winner(const std::vector<CellView>& cells, Lines& lines) {
  const Record& winner = *winner_of(cells.front());
  const auto times_of = [&](auto is_wanted) {
    std::vector<double> ratios;
    for (const CellView& cell : cells) {
      for (const Record* const row : cell) {
        if (row->status == "ok" && is_wanted(*row))
          ratios.push_back(row->speed() / winner_of(cell)->speed());
      }
    }
    return ratios;
  };
  Lines equals;
  std::map<std::string, Lines> families;
  for (const Record* const row : cells.front()) {
    if (row == &winner || row->qualifies != 1U) continue;
    const double worst = std::ranges::max(
        times_of([&](const Record& other) { return other.strategy == row->strategy; }));
    (worst <= worthwhile_lead ? equals : families[row->family]).push_back(row->strategy);
  }
  lines.push_back("Of " + counted(cells.front().size(), "container") +
                  " on the 2004 workload, use " + winner.strategy + ": " +
                  printable(entry_of(winner).summary) + ".");
  Lines rivals;
  for (const auto& family : families) {
    const Lines& names = family.second;
    rivals.push_back((names.size() > 2 ? "the " + family.first + " family" : join(names, " and ")) +
                     " by " + range_words(times_of([&](const Record& row) {
                       return std::ranges::count(names, row.strategy) != 0;
                     })) +
                     "x");
  }
  if (!equals.empty()) lines.push_back("  As fast: " + join(equals, ", ") + ".");
  if (!rivals.empty()) lines.push_back("  It beats " + join(rivals, "; ") + ".");
}

void add_container(const Record& winner, Lines& lines) {
  lines.back() += winner.strategy;
  if (winner.strategy == usual_baseline(Command::run)) {
    lines.back() += ", which is a std::vector";
  } else if (winner.swap_vector_ratio) {
    // Beside a game's frame, what the 2004 workload saves is too small to matter.
    lines.back() +=
        gain_words(winner, *winner.swap_vector_ratio, "a std::vector", !is_classic(winner));
  }
  lines.back() += ".";
}

// A malloc that wins is set against the baseline, and anything else against the best malloc.
void add_allocator(const CellView& cell, const Record& winner, Lines& lines) {
  CellView mallocs = cell;
  std::erase_if(mallocs,
                [](const Record* row) { return row->family != "malloc" || row->status != "ok"; });
  const bool has_malloc = winner.family != "malloc" && !mallocs.empty();
  const Record* const rival =
      has_malloc ? std::ranges::min(mallocs, {}, &Record::speed) : row_of(cell, winner.baseline);
  lines.back() += winner.strategy;
  if (rival != nullptr && rival != &winner) {
    const std::string name = has_malloc && mallocs.size() > 1
                                 ? "the best malloc (" + rival->strategy + ")"
                                 : rival->strategy;
    lines.back() += gain_words(winner, winner.speed() / rival->speed(), name, true);
  }
  lines.back() += ".";
  for (const std::string& line : lines_to_paste(winner)) lines.push_back("    " + line);
}

// Each winner is shown at least once, and the cells stay in the order that they were measured.
std::vector<CellView> cells_to_show(std::vector<CellView> cells) {
  std::set<std::string> named;
  const auto others = std::ranges::stable_partition(cells, [&](const CellView& cell) {
    return named.insert(winner_of(cell) != nullptr ? winner_of(cell)->strategy : "").second;
  });
  cells.resize(std::min(cells.size(), std::max(most_cells_shown, cells.size() - others.size())));
  std::ranges::sort(cells, {}, [](const CellView& cell) { return cell.front()->cell; });
  return cells;
}

void add_each_cell(const std::vector<CellView>& cells, Lines& lines) {
  const std::vector<CellView> shown = cells_to_show(cells);
  for (const CellView& cell : shown) {
    const Record* const winner = winner_of(cell);
    const bool allocates = cell.front()->command == "alloc";
    lines.push_back("  " + (allocates ? setting_title(*cell.front()) : load_words(*cell.front())) +
                    ": ");
    if (winner == nullptr) {
      lines.back() += why_no_winner(cell);
    } else {
      allocates ? add_allocator(cell, *winner, lines) : add_container(*winner, lines);
    }
  }
  if (cells.size() > shown.size())
    lines.push_back("  and " + counted(cells.size() - shown.size(), "more cell") +
                    ", in the tables");
}

std::string heading_of(const Record& row) {
  return (row.command == "alloc" ? "The allocator for each pattern" : setup_words(row)) +
         (conditions_of(row).empty() ? "" : ", in one" + conditions_of(row)) + ":";
}

// They have one heading.
void add_cells(const std::vector<CellView>& cells, Lines& lines) {
  const auto has_common_winner = [&](const CellView& cell) {
    const Record* const winner = winner_of(cell);
    return winner != nullptr && is_classic(*winner) && winner->model == basic_model &&
           conditions_of(*winner).empty() && winner->strategy == winner_of(cells.front())->strategy;
  };
  const bool alone = lines.empty();
  if (alone && std::ranges::all_of(cells, has_common_winner))
    return add_common_winner(cells, lines);
  lines.push_back(heading_of(*cells.front().front()));
  if (!std::ranges::all_of(cells, has_steps)) return add_each_cell(cells, lines);
  for (const std::string& line : steps_table(cells)) lines.push_back(line);
}

// This comes first, since the rest of the answer may change once it is mended.
Lines advice_on_simd(const std::vector<CellView>& cells) {
  std::set<std::string> lines;
  for (const CellView& cell : cells) {
    const Record& row = *cell.front();
    if (takes_packs(row)) continue;
    lines.insert(row.model == basic_model
                     ? "The kernel 'full' has no SIMD: it uses bytes that are not listed."
                     : "The model " + in_quotes(row.model) +
                           " is plain C++. To try SIMD, add `static constexpr bool simd = true;`.");
  }
  return {lines.begin(), lines.end()};
}

void add_conditions(const Record& row, const CellView& winners, Lines& lines) {
  const std::string flags = chosen_flags(row.flags);
  lines.push_back("Built with " + (flags.empty() ? "no flags" : printable(flags)) + ", for " +
                  simd_words(row.simd) + ", by " + printable(row.compiler) + ", on " +
                  printable(row.machine) + ".");
  if (const std::string doubts = doubts_about(winners); !doubts.empty())
    lines.back() += " Not all settled: " + doubts + ".";
}

void add_code(const Record& row, Lines& lines) {
  Lines lost;
  for (const auto& [trait, words] : {std::pair{"grouping", "grouping by emitter"},
                                     {"order", "spawn order"},
                                     {"address", "stable addresses"},
                                     {"handle", "handles"}}) {
    if (!keeps(row, trait)) lost.emplace_back(words);
  }
  const Lines code = frame_code(entry_of(row), row.declaration, find_model(row.model));
  lines.push_back("To use " + row.strategy +
                  (lost.empty() ? "" : ", which gives up " + join(lost, ", ") + " (see --needs)") +
                  ":");
  for (const std::string& line : code.empty() ? lines_to_paste(row) : code)
    lines.push_back("    " + line);
}

}  // namespace

std::vector<std::string> answer_for(const std::vector<Record>& records) {
  std::vector<CellView> cells = longest_cells(records);
  std::erase_if(cells,
                [&](const CellView& cell) { return cell.front()->build != records.front().build; });
  if (cells.empty()) return {};
  Lines lines = advice_on_simd(cells);
  CellView winners;
  for (auto first = cells.begin(); first != cells.end();) {
    const auto last = std::find_if(first, cells.end(), [&](const CellView& cell) {
      return heading_of(*cell.front()) != heading_of(*first->front());
    });
    add_cells({std::exchange(first, last), last}, lines);
  }
  for (const CellView& cell : cells) {
    if (const Record* const row = row_to_use(cell)) winners.push_back(row);
  }
  add_conditions(records.front(), winners, lines);
  std::erase_if(winners, [](const Record* row) { return row->catalog_name == current_code; });
  if (winners.empty() || records.front().command != "run") return lines;
  add_code(*std::ranges::max(winners, {},
                             [](const Record* row) {
                               return saving_of(*row, row->swap_vector_ratio.value_or(1));
                             }),
           lines);
  return lines;
}

void print_answer(std::ostream& out, const std::vector<std::string>& lines) {
  for (std::string line : lines) {
    while (line.size() > screen_width && !line.starts_with("    ")) {
      const std::size_t space = line.rfind(' ', screen_width);
      if (space == std::string::npos || space <= 2) break;
      out << line.substr(0, space) << '\n';
      line.replace(0, space, " ");
    }
    out << line << '\n';
  }
}

}  // namespace particlebench::bench
