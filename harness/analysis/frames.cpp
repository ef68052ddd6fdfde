#include "analysis/frames.hpp"

#include <algorithm>

#include "analysis/ratio.hpp"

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

std::optional<FrameShares> frame_shares(const SplitFrames& frames) {
  if (frames.whole.empty()) return std::nullopt;
  // Births come in bursts, so they are summed. The draw is in every frame, so a median serves.
  double births = 0;
  double rest = 0;
  for (const SplitFrame& frame : frames.whole) {
    births += frame.births_ns;
    rest += frame.rest_ns;
  }
  FrameShares shares{.births = births / (births + rest)};
  std::vector<double> undrawn;
  for (std::size_t i = 0; i < frames.undrawn.size(); ++i)
    undrawn.push_back(frames.undrawn[i].rest_ns / frames.whole[i].rest_ns);
  if (!undrawn.empty() && median(undrawn) < 1)
    shares.draw = (1 - shares.births) * (1 - median(undrawn));
  return shares;
}

}  // namespace particlebench::bench
