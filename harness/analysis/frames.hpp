// How a case's time is spread over its frames, and over the parts of one.
#pragma once

#include <optional>
#include <vector>

#include "runner/outcome.hpp"

namespace particlebench::bench {

struct FrameTimes {
  double p50_ns = 0;
  double p99_ns = 0;
  double max_ns = 0;
};

// The frames pass says only how a slice's time is shared among its frames. The time itself is the
// paired one, so that these figures agree with the ratios however the host drifted meanwhile.
FrameTimes frame_percentiles(const FramesBySlice& frames, const std::vector<double>& slice_ns);

// Of a frame's time. The rest is the update and the deaths, which are one pass.
struct FrameShares {
  double births = 0;
  std::optional<double> draw;
};

std::optional<FrameShares> frame_shares(const SplitFrames& frames);

}  // namespace particlebench::bench
