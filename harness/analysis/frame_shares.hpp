#pragma once

#include <optional>

#include "runner/outcome.hpp"

namespace particlebench::bench {

// Of a frame's time. The rest is the update and the deaths, which are one pass.
struct FrameShares {
  double births = 0;
  std::optional<double> draw;
};

std::optional<FrameShares> frame_shares(const SplitFrames& frames);

}  // namespace particlebench::bench
