// What every container offers a game beyond spawn, update, size and for_each.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "allocators/checking_upstream.hpp"
#include "game/failing_heap.hpp"
#include "game/kinds.hpp"

namespace particlebench::test {
namespace {

// From 1 to `last`, without the multiples of `divisor`.
Ids ids_to(int last, int divisor = kill_none.divisor) {
  Ids ids;
  for (int id = 1; id <= last; ++id) {
    if (id % divisor != 0) ids.push_back(id);
  }
  return ids;
}

Ids sorted(Ids ids) {
  std::sort(ids.begin(), ids.end());
  return ids;
}

Ids ids_as_visited(const auto& container) {
  Ids ids;
  container.for_each([&](const auto& p) { ids.push_back(p.id); });
  EXPECT_EQ(ids.size(), container.size());
  EXPECT_EQ(ids.empty(), container.empty());
  return ids;
}

Ids ids_in(const auto& container) { return sorted(ids_as_visited(container)); }

class Members : public testing::TestWithParam<Kind> {
 protected:
  AnyNumbered& blank() { return *made_.emplace_back(GetParam().create()); }

  AnyNumbered& filled(int count, std::pmr::memory_resource* resource = nullptr) {
    AnyNumbered& container = blank();
    container.construct(resource);
    spawn_ids(container, 1, count);
    return container;
  }

  // These outlive the containers.
  std::vector<std::byte> arena = std::vector<std::byte>(1 << 20);
  std::pmr::monotonic_buffer_resource in_arena{arena.data(), arena.size()};
  CheckingUpstream memory;

 private:
  std::vector<std::unique_ptr<AnyNumbered>> made_;
};
INSTANTIATE_TEST_SUITE_P(All, Members, testing::ValuesIn(every_kind()),
                         testing::PrintToStringParamName());

// What only the recommended containers promise.
class MoreMembers : public Members {};
INSTANTIATE_TEST_SUITE_P(Recommended, MoreMembers, testing::ValuesIn(recommended_kinds()),
                         testing::PrintToStringParamName());

TEST_P(Members, HoldAnyTriviallyCopyableStruct) {
  Ids ids;
  for (const Odd& p : GetParam().odd_ones_left()) {
    EXPECT_TRUE(p.rest[0] == 3 && p.rest[1] == p.id);
    ids.push_back(p.id);
  }
  EXPECT_EQ(sorted(ids), ids_to(200, 2));
}

TEST_P(Members, MoveLeavesAnEmptyContainerThatStillWorks) {
  AnyNumbered& source = filled(200);
  AnyNumbered& moved = blank();
  source.update(KillEvery{3});
  const std::size_t before = allocations_so_far();
  moved.move_construct(source);
  EXPECT_EQ(allocations_so_far(), before);
  AnyNumbered& assigned = filled(70);
  assigned.move_assign(moved);

  for (AnyNumbered* const emptied : {&source, &moved}) {
    EXPECT_EQ(ids_in(*emptied), Ids{});
    const bool grows = GetParam().traits.when_full == WhenFull::grow;
    EXPECT_EQ(emptied->spawn({1, 0}), grows);
    emptied->update(kill_none);
    EXPECT_EQ(ids_in(*emptied), ids_to(grows ? 1 : 0));
  }
  source.move_assign(filled(0));
  spawn_ids(source, 1, 2);
  EXPECT_EQ(ids_in(source), ids_to(2));
  spawn_ids(assigned, 201, 300);
  assigned.update(KillEvery{3});
  EXPECT_EQ(ids_in(assigned), ids_to(300, 3));
}

TEST_P(Members, ClearReserveAndBatches) {
  AnyNumbered& container = filled(100);
  container.update(KillEvery{7});
  container.reserve(500);
  EXPECT_EQ(ids_in(container), ids_to(100, 7));
  container.clear();
  EXPECT_EQ(ids_in(container), Ids{});

  std::vector<Numbered> batch;
  for (const int id : ids_to(fixed_capacity + 5)) batch.push_back({id, 0});
  const bool rejects = GetParam().traits.when_full == WhenFull::reject;
  EXPECT_EQ(container.spawn_batch({batch.data(), 150}), 150U);
  container.update(kill_none);
  EXPECT_EQ(ids_in(container), ids_to(150));
  EXPECT_EQ(container.spawn_batch(batch), rejects ? fixed_capacity - 150 : batch.size());
}

TEST_P(Members, DrawNeverWritesPastItsVertices) {
  constexpr Numbered unwritten{-1, -1};
  for (const std::size_t room : {0, 1, 7, 64, 133, 134, 199, 200, 210}) {
    AnyNumbered& container = filled(200);
    container.update(kill_none);
    for (const bool updates : {true, false}) {
      std::vector<Numbered> buffer(room + 20, unwritten);
      const auto vertices = std::span(buffer).first(room);
      const std::size_t drawn =
          updates ? container.update_and_draw(KillEvery{3}, vertices) : container.draw(vertices);
      EXPECT_EQ(ids_in(container), ids_to(200, 3));
      ASSERT_EQ(drawn, std::min(room, container.size()));
      Ids ids;
      for (const Numbered& vertex : vertices.first(drawn)) {
        EXPECT_TRUE(vertex.updates == 2 && vertex.id % 3 != 0);
        ids.push_back(vertex.id);
      }
      EXPECT_TRUE(!GetParam().traits.keeps_order || ids == sorted(ids));
      ids = sorted(ids);
      EXPECT_TRUE(std::adjacent_find(ids.begin(), ids.end()) == ids.end());
      for (const Numbered& beyond : std::span(buffer).subspan(drawn)) EXPECT_EQ(beyond.id, -1);
    }
    container.spawn({201, 0});
    std::vector<Numbered> all(200);
    EXPECT_EQ(container.draw(all), container.size());
  }
}

TEST_P(Members, AnUpdateFinishesThoughOnDeathThrows) {
  AnyNumbered& container = filled(200);
  container.update(kill_none);
  Ids dead;
  const auto on_death = [&](const Numbered& p) {
    dead.push_back(p.id);
    throw std::runtime_error("no room");
  };
  EXPECT_THROW(container.update(KillEvery{50}, on_death), std::runtime_error);
  EXPECT_EQ(sorted(dead), (Ids{50, 100, 150, 200}));
  EXPECT_EQ(ids_in(container), ids_to(200, 50));
  container.for_each([](const Numbered& p) { EXPECT_EQ(p.updates, 2); });
  container.reserve(300);
}

TEST_P(Members, SpawningOrReservingFromOnDeathStopsTheProgramWithAdvice) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  AnyNumbered& container = filled(10);
  EXPECT_DEATH(container.update(KillEvery{5}, [&](const Numbered& p) { container.spawn(p); }),
               "spawn them after update returns");
  EXPECT_DEATH(container.update(KillEvery{5}, [&](const Numbered&) { container.reserve(11); }),
               "reserve and spawn them after");
}

TEST_P(Members, AKernelThatThrowsDoublesAndLosesNothing) {
  AnyNumbered& container = filled(200);
  container.update(kill_none);
  const auto kernel = [](Numbered& p) {
    if (p.id % 50 == 1) throw std::runtime_error("no floor");
    return p.id % 2 == 0;
  };
  EXPECT_THROW(container.update_with(kernel), std::runtime_error);
  Ids expected = ids_to(200);
  std::erase_if(expected, [](int id) { return id % 2 != 0 && id % 50 != 1; });
  EXPECT_EQ(ids_in(container), expected);
  container.spawn({202, 0});
  container.update(kill_none);
  EXPECT_EQ(container.size(), expected.size() + 1);
}

TEST_P(Members, SpawningOrClearingFromAKernelStopsTheProgramWithAdvice) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  AnyNumbered& container = filled(10);
  EXPECT_DEATH(container.update_with([&](Numbered& p) { return container.spawn(p); }),
               "spawn them after update returns");
  EXPECT_DEATH(container.update_with([&](Numbered&) {
    container.clear();
    return true;
  }),
               "changed the container");
}

TEST_P(Members, AFailedAllocationLosesAndDuplicatesNothing) {
  std::size_t failures = 0;
  for (bool failed = true; failed; ++failures) {
    AnyNumbered& container = filled(0);
    {
      const FailingAllocation failure(failures);
      // Whatever fails must have changed nothing, so trying it again gives the usual result.
      const auto insist = [](auto step) {
        if (!detail::had_memory_for(step)) step();
      };
      for (int id = 1; id <= 140; ++id) {
        insist([&] { container.spawn({id, 0}); });
        if (id == 45 || id == 140) insist([&] { container.update(KillEvery{9}); });
      }
      failed = FailingAllocation::happened();
    }
    ASSERT_EQ(ids_in(container), ids_to(140, 9)) << "after allocation " << failures;
    container.for_each([](const Numbered& p) { EXPECT_EQ(p.updates, p.id <= 45 ? 2 : 1); });
  }
  EXPECT_TRUE(failures > 1 || GetParam().traits.when_full != WhenFull::grow);
}

TEST_P(Members, ADeadParticleReleasesWhatItHolds) {
  const std::vector<long> strays = GetParam().stray_holders();
  if (strays.empty()) GTEST_SKIP() << "it refuses such a type when compiled";
  EXPECT_EQ(strays, std::vector<long>(6));
}

TEST_P(MoreMembers, CopiesGoOnAlikeInTheGamesMemory) {
  AnyNumbered& original = blank();
  AnyNumbered& copy = blank();
  AnyNumbered& assigned = blank();
  const std::size_t before = allocations_so_far();
  original.construct(&in_arena);
  spawn_ids(original, 1, 200);
  original.update(KillEvery{30});
  spawn_ids(original, 201, 203);
  copy.copy_construct(original);
  assigned.construct(&in_arena);
  spawn_ids(assigned, 1, 5);
  assigned.copy_assign(original);
  for (AnyNumbered* const each : {&original, &copy, &assigned}) {
    spawn_ids(*each, 204, 300);
    each->update(KillEvery{10});
  }
  EXPECT_EQ(allocations_so_far(), before);
  EXPECT_EQ(ids_in(original), ids_to(300, 10));
  EXPECT_EQ(ids_as_visited(copy), ids_as_visited(original));
  EXPECT_EQ(ids_as_visited(assigned), ids_as_visited(original));
}

TEST_P(MoreMembers, GiveTheGameAllOfItsMemoryBack) {
  AnyNumbered& container = filled(9000, &memory);
  container.update(KillEvery{2});
  EXPECT_GT(memory.bytes_out(), 9000 * sizeof(Numbered) - 1);
  AnyNumbered& elsewhere = filled(3);
  elsewhere.copy_assign(container);
  container.move_assign(filled(3));
  EXPECT_EQ(memory.bytes_out(), 0U);
  EXPECT_EQ(ids_in(elsewhere), ids_to(9000, 2));
}

TEST_P(MoreMembers, ShrinkAfterASpikeUnlessTheyKeepAddresses) {
  AnyNumbered& container = filled(9000, &memory);
  const std::size_t at_the_spike = memory.bytes_out();
  Ids left = ids_to(9000);
  for (const int divisor : {2, 3, 5, 7, 11, 13, 13}) {
    container.update(KillEvery{divisor});
    std::erase_if(left, [&](int id) { return id % divisor == 0; });
  }
  memory.fail_after(0);
  detail::had_memory_for([&] { container.shrink_to_fit(); });
  memory.fail_after(CheckingUpstream::never);
  container.shrink_to_fit();
  EXPECT_EQ(memory.bytes_out() < at_the_spike * 2 / 3,
            !std::string(GetParam().name).starts_with("Bitmap"));
  spawn_ids(container, 9001, 9001);
  left.push_back(9001);
  EXPECT_EQ(ids_in(container), left);
}

TEST_P(MoreMembers, AllocateNothingWithinWhatWasReserved) {
  AnyNumbered& container = filled(1);
  container.reserve(parallel_from - 1);
  const std::size_t before = allocations_so_far();
  for (int id = 1; id < 2000; container.update(KillEvery{id % 3 + 2})) {
    while (container.size() < parallel_from - 1) container.spawn({id++ * 6, 0});
  }
  EXPECT_EQ(allocations_so_far(), before);
}

TEST(StaticArray, ReplacesTheParticleThatItIsToldIsWorthLeast) {
  const int camera = 1;
  StaticArray<Numbered> array(3, [&](const Numbered& p) { return -std::abs(p.id - camera); });
  spawn_ids(array, 1, 5);
  EXPECT_EQ(ids_in(array), (Ids{1, 2, 5}));
}

TEST(SlotMap, HandlesSurviveACopyAndGoStaleOnClear) {
  SlotMap<Numbered> map;
  const auto handle = map.insert({7, 0});
  SlotMap<Numbered> copy = map;
  map.clear();
  map.spawn({8, 0});
  EXPECT_EQ(map.find(handle), nullptr);
  ASSERT_NE(copy.find(handle), nullptr);
  EXPECT_EQ(copy.find(handle)->id, 7);
}

}  // namespace
}  // namespace particlebench::test
