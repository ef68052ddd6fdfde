#include "particlebench/containers/slot_map.hpp"

#include <gtest/gtest.h>

#include "particlebench/kernels.hpp"
#include "particlebench/particle.hpp"

namespace particlebench::test {
namespace {

TEST(SlotMap, AHandleStaysStaleWhenItsSlotIsReused) {
  SlotMap<Particle> map;
  const auto old = map.insert({.lifespan = 1, .colour = 1});
  map.update(EulerKernel(2));
  EXPECT_EQ(map.find(old), nullptr);

  const auto young = map.insert({.lifespan = 1, .colour = 2});
  ASSERT_EQ(young.slot, old.slot);
  EXPECT_EQ(map.find(old), nullptr);
  ASSERT_NE(map.find(young), nullptr);
  EXPECT_EQ(map.find(young)->colour, 2U);
}

TEST(SlotMap, HandlesThatItNeverGaveOutAreStale) {
  SlotMap<Particle> map;
  EXPECT_EQ(map.find({}), nullptr);
  const auto handle = map.insert({.lifespan = 1});
  EXPECT_EQ(map.find({}), nullptr);
  EXPECT_EQ(map.find({handle.slot + 1, 0}), nullptr);
  map.update(EulerKernel(2));
  EXPECT_EQ(map.find({handle.slot, handle.generation + 1}), nullptr);
}

}  // namespace
}  // namespace particlebench::test
