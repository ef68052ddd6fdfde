// The passes that read a clock.
#pragma once

#include <functional>
#include <vector>

#include "runner/cell_workers.hpp"
#include "workload/random.hpp"

namespace particlebench::bench {

// Adds a round to every outcome. The wanted cases play it, each beside the baseline. `on_slice`
// hears the share of the round that is done.
void time_round(CellWorkers& cell, Host& host, const std::vector<bool>& wanted, Random& turn_order,
                const std::function<void(double)>& on_slice);

FramesBySlice time_frames(const CellWorkers& cell, Host& host, std::size_t index);

}  // namespace particlebench::bench
