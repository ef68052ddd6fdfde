#include "runner/probe.hpp"

#include <gtest/gtest.h>

#include "workload/random.hpp"

namespace particlebench::bench {
namespace {

// Readings pile up at `level` for that share of the time, and are otherwise smeared from 1.2
// to 2.2.
std::optional<double> floor_of(double level, double share) {
  Random random(1);
  ProbeFloor floor;
  for (int i = 0; i < 20000; ++i)
    floor.add(random.unit() < share ? level * (1 + 0.004 * random.unit()) : 1.2 + random.unit());
  floor.add(0.5);
  return floor.value();
}

TEST(ProbeFloor, IsFoundOnAHostThatIsEverQuiet) {
  for (const double share : {1.0, 0.5, 0.005})
    EXPECT_NEAR(floor_of(0.9, share).value_or(0), 0.9, 0.01);
}

TEST(ProbeFloor, IsNotFoundBesideANeighbourHoweverSteady) {
  EXPECT_EQ(floor_of(0.9, 0), std::nullopt);
  EXPECT_EQ(floor_of(1.75, 0.9), std::nullopt);
}

TEST(ProbeReading, IsNotSteadyIfItsMultipliesWereInterrupted) {
  EXPECT_TRUE(reading_from(7000, 4900, 7100).steady);
  EXPECT_DOUBLE_EQ(reading_from(7000, 4900, 7100).crowding, 0.7);
  EXPECT_FALSE(reading_from(21000, 4900, 15000).steady);
}

}  // namespace
}  // namespace particlebench::bench
