#include "report/answer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "analysis/ranking.hpp"
#include "core/text.hpp"
#include "report/cell_view.hpp"
#include "report/cell_words.hpp"
#include "report/model_code.hpp"

namespace particlebench::bench {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t most_cells_shown = 8;
// A step of the ladder that gains less is not worth anyone's effort.
constexpr double smallest_step = 1.02;

double saving_of(const Record& row, double ratio) { return frame_seconds(row) * (1 / ratio - 1); }

std::string gain_words(const Record& row, double ratio, const std::string& rival,
                       bool with_saving) {
  std::string words = ", " + speed_words(ratio) + (ratio < 1 ? " as " : " of ") + rival;
  if (!with_saving || ratio >= 1) return words;
  return words + ", saves " + human_time(saving_of(row, ratio)) + " a frame";
}

// Those that tie with the winner, or that the rounds could not tell from it.
std::string close_rivals(CellView cell) {
  std::erase_if(cell, [](const Record* row) {
    return row->tied_with_winner != 1U && row->unresolved_with_winner != 1U;
  });
  if (cell.empty()) return "";
  return " (not shown to beat " + std::ranges::min(cell, {}, &Record::speed)->strategy +
         (cell.size() > 1 ? " or " + std::to_string(cell.size() - 1) + " more)" : ")");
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

std::string spread_of(CellView cell, const Record& winner) {
  std::erase_if(cell, [](const Record* row) { return row->status != "ok"; });
  cell.push_back(&winner);
  const Record& slowest = *std::ranges::max(cell, {}, &Record::speed);
  if (slowest.speed() <= winner.speed()) return "";
  return " The slowest, " + slowest.strategy + ", takes " +
         significant(slowest.speed() / winner.speed(), 3) + "x as long.";
}

// Empty if the SIMD containers give this row's kernel packs.
std::string why_without_simd(const Record& row) {
  if (row.kernel == "full")
    return "The kernel 'full' has no SIMD: it uses bytes that are not listed.";
  const ModelEntry* const model = find_model(row.model);
  if (model == nullptr || model->simd) return "";
  return "The model " + in_quotes(row.model) +
         " is plain C++. To try SIMD, add `static constexpr bool simd = true;`.";
}

// What else a game should know before it takes the winner.
std::string asides_on(const CellView& cell, const Record& winner) {
  Lines asides;
  // Of those that are still a vector: the one that needs a new kernel, and the one that does not.
  const auto gain_of = [&](std::string_view name) {
    const Record* const row = row_of(cell, name);
    return row != nullptr && row != &winner && row->qualifies == 1U
               ? 1 / row->swap_vector_ratio.value_or(1)
               : 0;
  };
  const std::string in_place = std::string(simd_vector) +
                               (winner.needs.find("order") != std::string::npos ? "-ordered" : "");
  const bool has_packs = why_without_simd(winner).empty();
  if (has_packs && gain_of(in_place) > 1)
    asides.push_back("To keep your vector, use " + in_place + ": " +
                     significant(gain_of(in_place), 3) + "x.");
  if (gain_of(read_ahead_vector) > (has_packs ? worthwhile_lead : 1))
    asides.push_back("With no SIMD, " + std::string(read_ahead_vector) + " gives " +
                     significant(gain_of(read_ahead_vector), 3) + "x.");
  const Record* const rival = row_of(cell, by_hand);
  if (rival != nullptr && rival->speed() * worthwhile_lead <= winner.speed())
    asides.push_back("Loops written by hand for this model are " +
                     speed_words(rival->speed() / winner.speed()) + " again.");
  if (const double making = winner.making_ns.value_or(0) / 1e9;
      making > frame_seconds(winner) / 10) {
    const double vector = frame_seconds(winner) / winner.swap_vector_ratio.value_or(1);
    asides.push_back("Making the newborns adds " + human_time(making) +
                     " to any container, which leaves " +
                     speed_words((frame_seconds(winner) + making) / (vector + making)) + ".");
  }
  return join(asides, " ");
}

// Each step takes more effort than the one before, and is shown if it saves more.
void add_ladder(const CellView& cell, const Record& current, const Record& winner, Lines& lines) {
  static constexpr auto steps = std::to_array<std::pair<const char*, const char*>>(
      {{"a plain vector", "swap-vector stable-vector"},
       {"reading ahead", "vector-read-ahead"},
       {"SIMD in place", "vector-simd vector-simd-ordered"},
       {"the pool", "soa-emitters soa-emitters-ordered"}});
  const double today = frame_seconds(current);
  double reached = today;
  const auto climb = [&](const std::string& step, const Record& row) {
    if (frame_seconds(row) * smallest_step > reached) return;
    lines.push_back("  - " + step + " (" + row.strategy + ") saves " +
                    human_time(reached - frame_seconds(row)) + (reached == today ? "" : " more"));
    reached = frame_seconds(row);
  };
  if (frame_seconds(winner) >= today) {
    lines.back() += "keep your code, which takes " + human_time(today) +
                    " a frame. The best of ours, " + winner.strategy + ", takes " +
                    human_time(frame_seconds(winner)) + ".";
    return;
  }
  lines.back() += winner.strategy + close_rivals(cell) +
                  gain_words(winner, frame_seconds(winner) / today, "your code", true) + ".";
  lines.push_back("  - your code today takes " + human_time(today));
  for (const auto& [step, names] : steps) {
    for (const std::string& name : split(names, ' ')) {
      const Record* const row = row_of(cell, name);
      if (row == nullptr || row->qualifies != 1U) continue;
      climb(step, *row);
      break;
    }
  }
  climb("another container", winner);
}

void add_container(const CellView& cell, const Record& winner, Lines& lines) {
  if (const Record* const current = row_of(cell, current_code))
    return add_ladder(cell, *current, winner, lines);
  // Beside a game's frame, what the 2004 workload saves is too small to matter.
  const bool from_2004 = winner.workload == "classic" && winner.model == basic_model;
  lines.back() += winner.strategy + close_rivals(cell);
  if (winner.strategy == usual_baseline(Command::run)) {
    lines.back() += ", which is a std::vector";
  } else if (winner.swap_vector_ratio) {
    lines.back() += gain_words(winner, *winner.swap_vector_ratio, "a std::vector", !from_2004);
  }
  lines.back() += "." + (from_2004 ? spread_of(cell, winner) : "");
  if (const std::string asides = asides_on(cell, winner); !asides.empty())
    lines.push_back("  - " + asides);
}

// A malloc that wins is set against the baseline, and anything else against the best malloc.
void add_allocator(const CellView& cell, const Record& winner, Lines& lines) {
  CellView mallocs = cell;
  std::erase_if(mallocs,
                [](const Record* row) { return row->family != "malloc" || row->status != "ok"; });
  const bool has_malloc = winner.family != "malloc" && !mallocs.empty();
  const Record* const rival =
      has_malloc ? std::ranges::min(mallocs, {}, &Record::speed) : row_of(cell, winner.baseline);
  lines.back() += winner.strategy + close_rivals(cell);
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

void add_cells(const std::vector<CellView>& cells, Lines& lines) {
  const std::vector<CellView> shown = cells_to_show(cells);
  std::string heading;
  for (const CellView& cell : shown) {
    const Record* const winner = winner_of(cell);
    const Record& row = winner != nullptr ? *winner : *cell.front();
    const bool allocates = row.command == "alloc";
    const std::string own = (allocates ? "The allocator for each pattern" : setup_words(row)) +
                            (conditions_of(row).empty() ? "" : ", in one" + conditions_of(row)) +
                            ":";
    if (std::exchange(heading, own) != own) lines.push_back(own);
    lines.push_back("  " + (allocates ? setting_title(row) : load_words(row)) + ": ");
    if (winner == nullptr) {
      lines.back() += why_no_winner(cell);
    } else {
      allocates ? add_allocator(cell, row, lines) : add_container(cell, row, lines);
    }
  }
  if (cells.size() > shown.size())
    lines.push_back("  and " + counted(cells.size() - shown.size(), "more cell") +
                    ", in the tables");
}

// These come first, since the rest of the answer may change once they are mended.
Lines advice_on_simd(const std::vector<CellView>& cells) {
  Lines lines;
  for (const CellView& cell : cells) {
    const std::string line = why_without_simd(*cell.front());
    if (!line.empty() && std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  return lines;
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
  const ModelEntry* const model = find_model(row.model);
  const CatalogEntry* const entry =
      find_strategy(Command::run, split(split(split(row.strategy, '#')[0], '@')[0], ':')[0]);
  Lines code = model != nullptr && entry != nullptr
                   ? code_for_model(*entry, row.declaration, *model)
                   : Lines{};
  const char* const more = code.empty() && !row.declaration.empty()
                               ? "; `particlebench list --code NAME` has a whole frame:"
                               : ":";
  lines.push_back("To use " + row.strategy +
                  (lost.empty() ? "" : ", which gives up " + join(lost, ", ") + " (see --needs)") +
                  more);
  for (const std::string& line : code.empty() ? lines_to_paste(row) : code)
    lines.push_back("    " + line);
}

}  // namespace

std::vector<std::string> answer_for(const std::vector<Record>& records) {
  std::vector<CellView> cells = longest_cells(records);
  std::erase_if(cells,
                [&](const CellView& cell) { return cell.front()->build != records.front().build; });
  if (cells.empty()) return {};
  CellView winners;
  for (const CellView& cell : cells) {
    if (const Record* const winner = winner_of(cell)) winners.push_back(winner);
  }
  Lines lines = advice_on_simd(cells);
  add_cells(cells, lines);
  add_conditions(records.front(), winners, lines);
  // No code is offered where the game's own is faster.
  for (const CellView& cell : cells) {
    const Record* const current = row_of(cell, current_code);
    const Record* const winner = winner_of(cell);
    if (current != nullptr && winner != nullptr &&
        frame_seconds(*winner) >= frame_seconds(*current))
      std::erase(winners, winner);
  }
  if (winners.empty() || records.front().command != "run") return lines;
  add_code(*std::ranges::max(winners, {},
                             [](const Record* row) {
                               return saving_of(*row, row->swap_vector_ratio.value_or(1));
                             }),
           lines);
  return lines;
}

}  // namespace particlebench::bench
