#pragma once

#include <vector>

#include "report/record.hpp"
#include "runner/cell_runner.hpp"

namespace particlebench::bench {

// A record with the columns that say where a case came from and what it is.
Record describe_case(const RunContext& context, const PlannedCell& planned, const Case& one);

// One record for each case that the user asked for.
std::vector<Record> summarise(const RunContext& context, const PlannedCell& planned,
                              const std::vector<CaseOutcome>& outcomes, const ProbeFloor& floor);

}  // namespace particlebench::bench
