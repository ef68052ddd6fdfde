#include "runner/frame_times.hpp"

#include <gtest/gtest.h>

namespace particlebench::bench {
namespace {

TEST(FrameMedians, KeepsTheStrategysWorstFrameAndDropsTheSystems) {
  FrameMedians medians(3);
  for (std::size_t replay = 0; replay < 3; ++replay) {
    std::vector<float> times(1000, 100);
    for (std::size_t frame = 0; frame < times.size(); frame += 50) times[frame] = 1000;
    times[7] = 5000;
    times[11 + replay] = 1e6;
    const auto middle = times.begin() + static_cast<std::ptrdiff_t>(300 * replay);
    medians.add(replay, {times.begin(), middle});
    medians.add(replay, {middle, times.end()});
  }
  EXPECT_NEAR(medians.summary().p50_ns, 100, 1);
  EXPECT_NEAR(medians.summary().p99_ns, 1000, 10);
  EXPECT_EQ(medians.summary().max_ns, 5000);
}

}  // namespace
}  // namespace particlebench::bench
