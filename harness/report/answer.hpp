// The one screen that a run ends with. results.json and the report have the same lines.
#pragma once

#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "catalog/lookup.hpp"
#include "core/cell.hpp"
#include "report/cell_view.hpp"
#include "report/record.hpp"

namespace particlebench::bench {

// It words each cell's `winner`, and chooses nothing. A line is indented by 2 for an item, and by 4
// for code or a table.
std::vector<std::string> answer_for(const std::vector<Record>& records);

// Breaks long sentences.
void print_answer(std::ostream& out, const std::vector<std::string>& lines);

// What each step of a port would save a game, as one table.
// Whether it is a game's frame, with a winner, and the game's own code or at least two steps.
bool has_steps(const CellView& cell);

// The game's own code, unless the winner is enough faster to be worth the port.
const Record* row_to_use(const CellView& cell);

// A row for each step, and a column for each cell.
std::vector<std::string> steps_table(const std::vector<CellView>& cells);

// What a game writes to use a strategy.
// Empty for one whose header says it better than a line could.
std::string declaration_of(const CatalogEntry& info, std::uint64_t parameter,
                           std::span<const std::uint16_t> tuned_classes);

// A whole frame in a container, for a user's model or else for a small example. None if the
// declaration is empty.
std::vector<std::string> frame_code(const CatalogEntry& info, const std::string& declaration,
                                    const ModelEntry* model);

std::string link_for(const CatalogEntry& info, const std::string& malloc);

}  // namespace particlebench::bench
