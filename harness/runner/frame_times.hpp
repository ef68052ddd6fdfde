#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

namespace particlebench::bench {

// The frames of one slice. The histogram is good to 1% and does not grow with their number.
struct SliceFrames {
  std::map<float, std::uint64_t> histogram;
  double total_ns = 0;
  float worst_ns = 0;
};

using FramesBySlice = std::vector<SliceFrames>;

// Takes each frame's median over several replays, so that the worst frame is the strategy's and not
// the OS's.
class FrameMedians {
 public:
  // `slice_ends` counts the frames up to the end of each slice.
  FrameMedians(std::size_t replays, std::vector<std::uint64_t> slice_ends)
      : pending_(replays), slice_ends_(std::move(slice_ends)) {}

  // The next frames of one replay.
  void add(std::size_t replay, const std::vector<float>& times_ns);

  const FramesBySlice& slices() const { return slices_; }

 private:
  std::vector<std::deque<float>> pending_;
  std::vector<std::uint64_t> slice_ends_;
  FramesBySlice slices_;
  std::uint64_t frames_ = 0;
};

}  // namespace particlebench::bench
