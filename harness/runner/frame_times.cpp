#include "runner/frame_times.hpp"

#include <algorithm>
#include <bit>

namespace particlebench::bench {

void FrameMedians::add(std::size_t replay, const std::vector<float>& times_ns) {
  pending_[replay].insert(pending_[replay].end(), times_ns.begin(), times_ns.end());
  std::vector<float> frame(pending_.size());
  while (std::none_of(pending_.begin(), pending_.end(),
                      [](const auto& times) { return times.empty(); })) {
    for (std::size_t i = 0; i < pending_.size(); ++i) {
      frame[i] = pending_[i].front();
      pending_[i].pop_front();
    }
    std::sort(frame.begin(), frame.end());
    const float time = frame[frame.size() / 2];
    ++histogram_[std::bit_cast<float>(std::bit_cast<std::uint32_t>(time) & 0xffff0000)];
    worst_ = std::max(worst_, time);
    ++frames_;
  }
}

FrameTimes FrameMedians::summary() const { return {percentile(50), percentile(99), worst_}; }

double FrameMedians::percentile(std::uint64_t percent) const {
  std::uint64_t seen = 0;
  for (const auto& [time, count] : histogram_) {
    seen += count;
    if (seen * 100 >= frames_ * percent) return time;
  }
  return 0;
}

}  // namespace particlebench::bench
