#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace particlebench::bench {

// Every point of the sweep's axes, with its cost. Throws UsageError if there are too many.
std::vector<PlannedCell> particle_cells(const Sweep& sweep);
std::vector<PlannedCell> allocator_cells(const Sweep& sweep, const CompiledTrace* trace);

}  // namespace particlebench::bench
