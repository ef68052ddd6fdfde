// What each step of a port would save a game, as one table.
#pragma once

#include <string>
#include <vector>

#include "report/cell_view.hpp"

namespace particlebench::bench {

// Whether it is a game's frame, with a winner, and the game's own code or at least two steps.
bool has_steps(const CellView& cell);

// The game's own code, unless the winner is enough faster to be worth the port.
const Record* row_to_use(const CellView& cell);

// A row for each step, and a column for each cell.
std::vector<std::string> steps_table(const std::vector<CellView>& cells);

}  // namespace particlebench::bench
