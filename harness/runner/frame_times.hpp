#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

namespace particlebench::bench {

struct FrameTimes {
  double p50_ns = 0;
  double p99_ns = 0;
  double max_ns = 0;
};

// Takes each frame's median over several replays, so that the worst frame is the strategy's and not
// the OS's. It keeps a histogram, which is good to 1% and does not grow with the frames.
class FrameMedians {
 public:
  explicit FrameMedians(std::size_t replays) : pending_(replays) {}

  // The next frames of one replay.
  void add(std::size_t replay, const std::vector<float>& times_ns);

  FrameTimes summary() const;

 private:
  double percentile(std::uint64_t percent) const;

  std::vector<std::deque<float>> pending_;
  std::map<float, std::uint64_t> histogram_;
  std::uint64_t frames_ = 0;
  float worst_ = 0;
};

}  // namespace particlebench::bench
