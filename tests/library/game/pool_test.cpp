// What the pools add to a container: instances.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <vector>

#include "allocators/checking_upstream.hpp"
#include "game/failing_heap.hpp"
#include "particlebench/bench/particle.hpp"
#include "particlebench/containers/soa_pool.hpp"
#include "particlebench/containers/soa_simd.hpp"
#include "particlebench/containers/vector_pool.hpp"

namespace particlebench::test {
namespace {

// Its colour says which instance it was spawned for.
Particle mote(std::size_t instance, float frames) {
  return {.lifespan = frames, .colour = static_cast<std::uint32_t>(instance)};
}

constexpr auto one_frame = simd([](auto& p) { return (p.age += 1.0F) < p.lifespan; });

template <class Pool>
class Pools : public testing::Test {};
using BothPools = testing::Types<SoaPool<Particle>, VectorPool<Particle>>;
TYPED_TEST_SUITE(Pools, BothPools);

TYPED_TEST(Pools, EachInstanceBehavesAsAContainerOfItsOwn) {
  static_assert(PoolContainer<TypeParam> && !TypeParam::traits.keeps_grouping);
  TypeParam pool;
  std::vector<Instance> handles;
  std::map<std::size_t, std::vector<int>> frames_left;  // of the instances that exist
  std::uint32_t seed = 1;
  const auto below = [&](std::size_t limit) {
    return (seed = seed * 1664525 + 1013904223, seed >> 8) % limit;
  };
  for (int frame = 0; frame < 300; ++frame) {
    frames_left[handles.size()];
    handles.push_back(pool.create());
    for (std::size_t births = below(frame % 50 == 0 ? 600 : 40); births != 0; --births) {
      const std::size_t chosen =
          handles.size() - 1 - below(std::min<std::size_t>(handles.size(), 20));
      const int life = 1 + static_cast<int>(below(12));
      ASSERT_EQ(pool.spawn(handles[chosen], mote(chosen, static_cast<float>(life))),
                frames_left.contains(chosen));
      if (frames_left.contains(chosen)) frames_left[chosen].push_back(life);
    }
    const std::size_t victim =
        handles.size() - 1 - below(std::min<std::size_t>(handles.size(), 30));
    pool.kill(handles[victim]);
    frames_left.erase(victim);
    if (frame % 7 == 0) pool = TypeParam(pool);

    std::size_t deaths = 0;
    if (frame % 5 != 4) {
      for (auto& [instance, lives] : frames_left) {
        for (int& life : lives) --life;
        deaths += std::erase(lives, 0);
      }
    }
    if (frame % 5 < 2) {
      pool.update(one_frame);
    } else if (frame % 5 < 4) {
      pool.update(one_frame, [&](const Particle& dead, Instance instance) {
        EXPECT_EQ(instance, handles[dead.colour]);
        --deaths;
      });
      EXPECT_EQ(deaths, 0U);
    }

    std::vector<std::size_t> seen(handles.size());
    pool.for_each([&](const Particle& p, Instance instance) {
      EXPECT_EQ(instance, handles[p.colour]);
      ++seen[p.colour];
    });
    std::size_t total = 0;
    for (std::size_t i = 0; i < handles.size(); ++i) {
      const std::size_t expected = frames_left.contains(i) ? frames_left[i].size() : 0;
      ASSERT_TRUE(seen[i] == expected && pool.size(handles[i]) == expected &&
                  pool.finished(handles[i]) == (expected == 0))
          << frame;
      total += expected;
    }
    ASSERT_EQ(pool.size(), total);
  }
}

TYPED_TEST(Pools, AStaleHandleTouchesNothing) {
  TypeParam pool;
  const Instance old = pool.create();
  pool.kill(old);
  const Instance young = pool.create();
  ASSERT_EQ(young.slot, old.slot);
  pool.spawn(young, mote(1, 9));
  for (const Instance stale : {old, Instance{}, Instance{7, 1}}) {
    EXPECT_FALSE(pool.spawn(stale, mote(0, 9)));
    EXPECT_TRUE(pool.finished(stale));
    pool.kill(stale);
  }
  EXPECT_EQ(pool.size(young), 1U);
  pool.clear();
  EXPECT_TRUE(pool.finished(young) && pool.spawn(young, mote(1, 9)));
}

TYPED_TEST(Pools, OnDeathMayKillAnInstanceThatHasFinished) {
  TypeParam pool;
  const Instance instance = pool.create();
  for (int i = 0; i < 100; ++i) pool.spawn(instance, mote(0, 1));
  pool.update(one_frame, [&](const Particle& /*dead*/, Instance its) {
    if (pool.finished(its)) pool.kill(its);
  });
  EXPECT_FALSE(pool.spawn(instance, mote(0, 1)));
  EXPECT_EQ(pool.size(pool.create()), 0U);
}

TYPED_TEST(Pools, InstancesThatComeAndGoAllocateNothing) {
  TypeParam pool;
  pool.reserve(400, 10);
  Instance playing[8];
  const std::size_t before = allocations_so_far();
  for (std::size_t frame = 0; frame < 200; ++frame) {
    Instance& oldest = playing[frame % 8];
    pool.kill(oldest);
    oldest = pool.create();
    for (int i = 0; i < 40; ++i) pool.spawn(oldest, mote(0, static_cast<float>(i)));
    pool.update(one_frame);
  }
  EXPECT_EQ(allocations_so_far(), before);
}

template <class C>
void expect_modest_memory() {
  CheckingUpstream memory;
  C container(&memory);
  for (std::size_t live = 1; live <= 20000; ++live) {
    container.spawn(Particle{});
    ASSERT_LE(memory.bytes_out(), std::max<std::size_t>(live, 250) * sizeof(Particle) * 3 / 2)
        << live;
  }
}

TEST(SoaMemory, StaysWithinHalfAgainOfTheLiveBytes) {
  expect_modest_memory<SoaSimd<Particle>>();
  expect_modest_memory<SoaPool<Particle>>();
}

TEST(SoaMemory, ASmallContainerIsOneSmallAllocation) {
  CheckingUpstream memory;
  SoaSimd<Particle> container(&memory);
  for (int i = 0; i < 16; ++i) container.spawn(Particle{});
  EXPECT_LT(memory.bytes_out(), 32 * sizeof(Particle));
}

}  // namespace
}  // namespace particlebench::test
