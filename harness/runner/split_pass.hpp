// Where a frame goes. The timed passes read no clock inside a frame, so this has replays of its
// own.
#pragma once

#include "runner/cell_workers.hpp"

namespace particlebench::bench {

// The first frames of the cell, with and without the draw in turn.
SplitFrames split_frames(const CellWorkers& cell, Host& host, std::size_t index);

}  // namespace particlebench::bench
