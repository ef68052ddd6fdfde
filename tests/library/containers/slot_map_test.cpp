#include "particlebench/containers/slot_map.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "particlebench/bench/kernels.hpp"
#include "particlebench/bench/particle.hpp"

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

TEST(SlotMap, ALargeMapsHandlesAreRightEvenDuringAnUpdate) {
  SlotMap<Particle> map;
  std::vector<SlotMap<Particle>::Handle> handles;
  for (std::uint32_t id = 0; id < 10000; ++id)
    handles.push_back(map.insert({.lifespan = id % 3 == 0 ? 1.0F : 9.0F, .colour = id}));
  std::uint32_t previous = 0;
  map.update(EulerKernel(2), [&](const Particle& dead) {
    if (dead.colour % 2 == 1) {
      EXPECT_EQ(map.find(handles[previous]), nullptr);
    }
    previous = dead.colour;
  });
  for (std::uint32_t id = 0; id < 10000; ++id) {
    const Particle* const found = map.find(handles[id]);
    ASSERT_TRUE(id % 3 == 0 ? found == nullptr : found != nullptr && found->colour == id) << id;
  }
}

}  // namespace
}  // namespace particlebench::test
