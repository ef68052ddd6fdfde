// Plain words, on standard error, about whatever makes a run less trustworthy.
#pragma once

#include <ostream>
#include <vector>

#include "measure/cell_runner.hpp"
#include "report/record.hpp"

namespace particlebench::bench {

void warn_before_run(std::ostream& out, const RunContext& context);
void warn_after_run(std::ostream& out, const std::vector<Record>& records);

}  // namespace particlebench::bench
