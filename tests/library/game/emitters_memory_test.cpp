// How much memory a SoaEmitters holds, and where its particles lie.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "allocators/checking_upstream.hpp"
#include "game/any_numbered.hpp"
#include "game/failing_heap.hpp"
#include "particlebench/bench/particle.hpp"
#include "particlebench/containers/soa_emitters.hpp"
#include "random.hpp"

namespace particlebench::test {
namespace {

TEST(Emitters, HoldAtMostTwiceTheirPeakAndShareWhatIsFreed) {
  for (const std::size_t each : {25, 33, 49, 250}) {
    CheckingUpstream memory;
    SoaEmitters<Particle> pool(&memory);
    for (std::size_t emitters = 1; emitters <= 150; ++emitters) {
      pool.spawn_batch(pool.create(), std::vector<Particle>(each));
      ASSERT_LE(memory.bytes_out(), 2 * pool.size() * sizeof(Particle))
          << emitters << " of " << each;
    }
    const Instance large = pool.create();
    pool.update([](Particle& /*p*/) { return false; });
    pool.spawn_batch(large, std::vector<Particle>(150 * each));
    EXPECT_LE(memory.bytes_out(), 2 * pool.size() * sizeof(Particle));
  }
}

TEST(Emitters, HoldAtMostTwiceTheirPeakAfterBurstsOfAnySize) {
  CheckingUpstream memory;
  SoaEmitters<Particle> pool(&memory);
  std::vector<Instance> playing(40);
  Random random(2);
  std::size_t most = 0;
  for (int burst = 0; burst < 1500; ++burst) {
    Instance& handle = playing[random.below(playing.size())];
    if (random.below(3) != 0 || !pool.contains(handle)) {
      pool.kill(handle);
      handle = pool.create();
    }
    pool.spawn_batch(handle,
                     std::vector<Particle>(25 + random.below(std::size_t{4} << random.below(8))));
    most = std::max(most, pool.size());
    ASSERT_LE(memory.bytes_out(), 2 * most * sizeof(Particle)) << burst;
  }
}

// With no field list, a plain kernel is given the stored struct, and so shows where that lies.
TEST(Emitters, ReturnToAddressOrderOverManyFrames) {
  struct Dust {
    int id;
  };
  SoaEmitters<Dust> pool;
  pool.reserve(10'000, 40);
  std::vector<Instance> handles(40);
  for (Instance& handle : handles) handle = pool.create();
  for (int id = 0; id < 8000; ++id) pool.spawn(handles[id % handles.size()], {id});
  std::vector<const Dust*> addresses;
  int frames = 0;
  do {
    addresses.clear();
    long sum = 0;
    pool.update([&](Dust& p) {
      addresses.push_back(&p);
      sum += p.id;
      return true;
    });
    ASSERT_EQ(sum, 7999 * 8000 / 2);
  } while (!std::ranges::is_sorted(addresses) && ++frames < 200);
  EXPECT_GT(frames, 10);
  EXPECT_LT(frames, 200);
}

TEST(Emitters, ThatComeAndGoAllocateNothing) {
  SoaEmitters<Numbered> pool;
  pool.reserve(8 * 40, 8);
  Instance playing[8];
  const std::size_t before = allocations_so_far();
  for (int frame = 0; frame < 300; ++frame) {
    Instance& oldest = playing[frame % 8];
    pool.kill(oldest);
    oldest = pool.create();
    for (int i = 0; i < 40; ++i) pool.spawn(oldest, {i, 0});
    pool.update(KillEvery{frame % 5 + 2});
    ASSERT_LT(oldest.slot, 8U);
  }
  EXPECT_EQ(allocations_so_far(), before);
}

}  // namespace
}  // namespace particlebench::test
