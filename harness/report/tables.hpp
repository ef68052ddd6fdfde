#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "report/record.hpp"

namespace particlebench::bench {

inline constexpr std::size_t screen_width = 110;

using TextRow = std::vector<std::string>;

// `alignment` has an 'l' or an 'r' for each column. A column with nothing under its heading, the
// first row, is left out.
void print_table(std::ostream& out, const std::vector<TextRow>& rows, std::string_view alignment,
                 std::string_view separator = "  ");

// A row for each strategy and a column for each cell, and then whatever was not timed. The classic
// workload gets the 2004 article's kind of table, and `as_in_2004` its bare seconds too.
void print_tables(std::ostream& out, const std::vector<Record>& records, bool as_in_2004);

// A ranking for each cell, with its intervals, frame times and memory.
void print_detail(std::ostream& out, const std::vector<Record>& records);

}  // namespace particlebench::bench
