#pragma once

#include <ostream>
#include <vector>

#include "report/record.hpp"

namespace particlebench::bench {

// A few plain lines for each cell: what to use, and what it costs.
void print_verdict(std::ostream& out, const std::vector<Record>& records);

}  // namespace particlebench::bench
