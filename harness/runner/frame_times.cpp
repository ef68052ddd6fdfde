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
    if (slices_.empty() || frames_ == slice_ends_[slices_.size() - 1]) slices_.emplace_back();
    SliceFrames& slice = slices_.back();
    ++slice.histogram[std::bit_cast<float>(std::bit_cast<std::uint32_t>(time) & 0xffff0000)];
    slice.total_ns += time;
    slice.worst_ns = std::max(slice.worst_ns, time);
    ++frames_;
  }
}

}  // namespace particlebench::bench
