#pragma once

#include <ostream>
#include <vector>

#include "report/record.hpp"

namespace particlebench::bench {

// A ranking for each cell, with its intervals, frame times and memory.
void print_detail(std::ostream& out, const std::vector<Record>& records);

}  // namespace particlebench::bench
