#pragma once

#include <ostream>
#include <vector>

#include "report/record.hpp"

namespace particlebench::bench {

// A row for each strategy and a column for each cell, and then whatever was not timed. The classic
// workload gets the 2004 article's kind of table, and `as_in_2004` its bare seconds too.
void print_tables(std::ostream& out, const std::vector<Record>& records, bool as_in_2004);

}  // namespace particlebench::bench
