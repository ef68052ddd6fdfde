#include "analysis/frame_percentiles.hpp"

#include <algorithm>

namespace particlebench::bench {

FrameTimes frame_percentiles(const FramesBySlice& frames, const std::vector<double>& slice_ns) {
  std::map<double, std::uint64_t> histogram;
  std::uint64_t total = 0;
  double worst = 0;
  for (std::size_t slice = 0; slice < frames.size(); ++slice) {
    const double scale = slice_ns[slice] / frames[slice].total_ns;
    for (const auto& [time, count] : frames[slice].histogram) {
      histogram[time * scale] += count;
      total += count;
    }
    worst = std::max(worst, frames[slice].worst_ns * scale);
  }
  const auto percentile = [&](std::uint64_t percent) {
    std::uint64_t seen = 0;
    for (const auto& [time, count] : histogram) {
      seen += count;
      if (seen * 100 >= total * percent) return time;
    }
    return 0.0;
  };
  return {percentile(50), percentile(99), worst};
}

}  // namespace particlebench::bench
