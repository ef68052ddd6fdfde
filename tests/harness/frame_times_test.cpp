#include <gtest/gtest.h>

#include "analysis/frames.hpp"

namespace particlebench::bench {
namespace {

TEST(FrameTimes, KeepTheStrategysWorstFrameAndDropTheSystems) {
  FrameMedians medians(3, {1000});
  for (std::size_t replay = 0; replay < 3; ++replay) {
    std::vector<float> times(1000, 100);
    for (std::size_t frame = 0; frame < times.size(); frame += 50) times[frame] = 1000;
    times[7] = 5000;
    times[11 + replay] = 1e6;
    const auto middle = times.begin() + static_cast<std::ptrdiff_t>(300 * replay);
    medians.add(replay, {times.begin(), middle});
    medians.add(replay, {middle, times.end()});
  }
  const FrameTimes times = frame_percentiles(medians.slices(), {979 * 100 + 20 * 1000 + 5000});
  EXPECT_NEAR(times.p50_ns, 100, 1);
  EXPECT_NEAR(times.p99_ns, 1000, 10);
  EXPECT_EQ(times.max_ns, 5000);
}

TEST(FrameTimes, FollowThePairedTimesHoweverTheHostDrifted) {
  FrameMedians medians(1, {2, 4});
  medians.add(0, {64, 64, 512, 1536});
  const FrameTimes times = frame_percentiles(medians.slices(), {200, 400});
  EXPECT_DOUBLE_EQ(times.p50_ns, 100);
  EXPECT_DOUBLE_EQ(times.max_ns, 300);
}

}  // namespace
}  // namespace particlebench::bench
