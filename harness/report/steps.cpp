#include "report/answer.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "analysis/ranking.hpp"
#include "core/text.hpp"
#include "report/tables.hpp"

namespace particlebench::bench {
namespace {

constexpr std::size_t widest_step = 36;

// The plainest strategy that takes this step and keeps what the game needs.
const Record* row_for(const CellView& cell, const PortStep& step) {
  const auto found = std::ranges::find_if(cell, [&](const Record* row) {
    const CatalogEntry& entry = entry_of(*row);
    const bool gains_nothing = entry.in_place && !takes_packs(*row);
    return entry.step == step.name && row->timed() && row->status != "lossy" && !gains_nothing &&
           (row->qualifies == 1U || !can_serve(entry, {}));
  });
  return found == cell.end() ? nullptr : *found;
}

std::string microseconds(const CellView& cell, const Record* row) {
  if (row == nullptr) return "-";
  return (row == row_to_use(cell) ? "> " : "") + significant(frame_seconds(*row) * 1e6, 3);
}

// Raises `margin` to the widest of the figures'.
std::vector<TextRow> rows_for(std::span<const CellView> cells, double& margin) {
  std::vector<TextRow> rows{{"Microseconds for a frame"}};
  for (const CellView& cell : cells)
    rows.front().push_back(load_words(*cell.front(), &cell != cells.data()));
  CellView shown;
  const auto add = [&](const std::string& words, auto find) {
    TextRow line{""};
    for (const CellView& cell : cells) {
      const Record* const row = shown.emplace_back(find(cell));
      line.push_back(microseconds(cell, row));
      if (row == nullptr) continue;
      line.front() = words + (can_serve(entry_of(*row), {}) ? " (" + row->strategy + ")" : "");
      if (row->ratio_high) margin = std::max(margin, *row->ratio_high / *row->ratio);
    }
    if (!line.front().empty()) rows.push_back(line);
  };
  const auto add_step = [&](const PortStep& step) {
    add(step.words, [&](const CellView& cell) { return row_for(cell, step); });
  };
  std::for_each(port_steps().begin(), port_steps().end() - 1, add_step);
  for (const CellView& own : cells) {
    const Record* const winner = winner_of(own);
    if (std::ranges::count(shown, winner) == 0)
      add("another container",
          [&](const CellView& cell) { return row_of(cell, winner->strategy); });
  }
  add_step(port_steps().back());  // the limit
  return rows;
}

}  // namespace

bool has_steps(const CellView& cell) {
  if (winner_of(cell) == nullptr) return false;
  const auto is_taken = [&](const PortStep& step) { return row_for(cell, step) != nullptr; };
  return row_of(cell, current_code) != nullptr ||
         (cell.front()->render == 1U && std::ranges::count_if(port_steps(), is_taken) >= 2);
}

const Record* row_to_use(const CellView& cell) {
  const Record* const current = row_of(cell, current_code);
  const Record* const winner = winner_of(cell);
  const bool keep = current != nullptr && winner != nullptr &&
                    frame_seconds(*current) <= frame_seconds(*winner) * worthwhile_lead;
  return keep ? current : winner;
}

std::vector<std::string> steps_table(const std::vector<CellView>& cells) {
  std::ostringstream text;
  double margin = 1;
  double making = 0;
  for (std::size_t first = 0, count = 0; first < cells.size(); first += count) {
    std::size_t width = 4 + widest_step;
    for (count = 0; first + count < cells.size(); ++count) {
      width += 2 + load_words(*cells[first + count].front(), count != 0).size();
      if (count != 0 && width > screen_width) break;
    }
    print_table(text, rows_for(std::span(cells).subspan(first, count), margin),
                "l" + std::string(count, 'r'));
  }
  for (const CellView& cell : cells) {
    const double seconds = winner_of(cell)->making_ns.value_or(0) / 1e9;
    if (seconds > frame_seconds(*winner_of(cell)) / 10) making = std::max(making, seconds);
  }
  std::vector<std::string> lines;
  for (const std::string& line : split(text.str(), '\n')) {
    if (!line.empty()) lines.push_back("    " + line);
  }
  lines.emplace_back("> the one to use. Each + includes the steps above it.");
  if (margin > 1) lines.back() += " Good to " + shortest(std::ceil(100 * (margin - 1))) + "%.";
  if (making > 0) lines.back() += " Making the newborns adds up to " + human_time(making) + ".";
  return lines;
}

}  // namespace particlebench::bench
