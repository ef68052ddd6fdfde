#pragma once

#include <vector>

#include "runner/frame_times.hpp"

namespace particlebench::bench {

struct FrameTimes {
  double p50_ns = 0;
  double p99_ns = 0;
  double max_ns = 0;
};

// The frames pass says only how a slice's time is shared among its frames. The time itself is the
// paired one, so that these figures agree with the ratios however the host drifted meanwhile.
FrameTimes frame_percentiles(const FramesBySlice& frames, const std::vector<double>& slice_ns);

}  // namespace particlebench::bench
