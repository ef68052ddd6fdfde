// Plain words, on standard error, about whatever makes a run less trustworthy.
#pragma once

#include <ostream>
#include <vector>

#include "os/machine.hpp"
#include "report/record.hpp"
#include "runner/cell_runner.hpp"

namespace particlebench::bench {

void warn_before_run(std::ostream& out, const RunContext& context, const os::Machine& machine);
void warn_about_workloads(std::ostream& out, const Plan& plan);
void warn_after_run(std::ostream& out, const std::vector<Record>& records);

}  // namespace particlebench::bench
