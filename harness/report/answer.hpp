// The one screen that a run ends with. results.json and the report have the same lines.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "report/record.hpp"

namespace particlebench::bench {

// It words each cell's `winner`, and chooses nothing. A line is indented by 2 for an item, and by 4
// for code or a table.
std::vector<std::string> answer_for(const std::vector<Record>& records);

// Breaks long sentences.
void print_answer(std::ostream& out, const std::vector<std::string>& lines);

}  // namespace particlebench::bench
