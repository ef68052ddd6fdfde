// The containers on a game's own threads, under ThreadSanitizer.
#include <gtest/gtest.h>

#include <atomic>
#include <cfenv>
#include <stdexcept>
#include <thread>
#include <vector>

#include "game/any_numbered.hpp"
#include "game/own_threads.hpp"
#include "particlebench/containers/soa_emitters.hpp"
#include "particlebench/containers/soa_parallel.hpp"
#include "particlebench/math.hpp"
#include "random.hpp"

namespace particlebench::test {
namespace {

// A hash of the vertices in their order, and of a box that all jobs share.
std::uint64_t play(auto container, auto spawn) {
  std::uint64_t hash = 0;
  std::vector<Numbered> vertices;
  int id = 0;
  for (const int births : {9000, 0, 3000, 0, 100, 20}) {
    for (int i = 0; i < births; ++i) spawn(container, Numbered{++id, 0});
    Bounds bounds;
    const auto kernel = simd([&bounds](auto& p) {
      bounds.add(p.id, ++p.updates, 0);
      return p.id % 7 != p.updates;
    });
    vertices.resize(births == 100 ? 3000 : container.size());
    vertices.resize(container.update_and_draw(kernel, CopyAll{}, vertices));
    EXPECT_EQ(vertices.size(), births == 100 ? 3000 : container.size());
    for (const Numbered& vertex : vertices)
      hash = mix(hash + static_cast<unsigned>(vertex.id * 8 + vertex.updates));
    EXPECT_TRUE(births == 0 || bounds.high[0] == static_cast<float>(id));
    hash += static_cast<std::uint64_t>(bounds.low[0] + bounds.high[1]);
  }
  return hash;
}

TEST(OwnJobs, SoaParallelGivesTheSameVerticesOnAnyNumber) {
  const auto on = [](std::size_t workers) {
    return play(SoaParallel<Numbered>(own_threads(workers), 100),
                [](auto& container, const Numbered& p) { container.spawn(p); });
  };
  EXPECT_EQ(on(4), on(1));
}

TEST(OwnJobs, SoaEmittersGivesTheSameVerticesOnAnyNumber) {
  const auto on = [](std::size_t workers) {
    SoaEmitters<Numbered> pool;
    pool.set_jobs(own_threads(workers));
    std::vector<Instance> emitters(30);
    for (Instance& emitter : emitters) emitter = pool.create();
    return play(
        pool, [&](auto& container, const Numbered& p) { container.spawn(emitters[p.id % 30], p); });
  };
  EXPECT_EQ(on(4), on(1));
}

TEST(OwnJobs, AJobSystemThatFailsLosesNothing) {
  const auto on = [](const Jobs& jobs) {
    return play(SoaParallel<Numbered>(jobs, 100),
                [](auto& container, const Numbered& p) { container.spawn(p); });
  };
  EXPECT_EQ(on({2, [](std::size_t, Job) { throw std::runtime_error("no threads"); }}), on({}));
}

TEST(OwnJobs, NoneWaitsForOneThatHasStalled) {
  constexpr std::size_t tasks = 40;
  std::atomic<std::size_t> updated = 0;
  std::vector<std::size_t> places(tasks);
  const auto update = [&](std::size_t task) {
    while (task == 0 && updated != tasks - 1) std::this_thread::yield();
    ++updated;
    return task;
  };
  EXPECT_EQ(
      own_threads(2).run_in_order(
          tasks, update, [&](std::size_t task, std::size_t before) { places[task] += before + 1; }),
      780U);
  for (std::size_t task = 0; task < tasks; ++task)
    EXPECT_EQ(places[task], task * (task - 1) / 2 + 1);
  EXPECT_EQ(own_threads(3).run_in_order(
                1500, [](std::size_t) { return std::size_t{2}; },
                [](std::size_t task, std::size_t before) { EXPECT_EQ(before, 2 * task); }),
            3000U);
}

// The mode holds the rounding and flush-to-zero alike, and only the first is standard C++.
TEST(OwnJobs, HaveTheCallersFloatingPointMode) {
  const Jobs older_threads(2, [](std::size_t /*count*/, Job job) {
    std::thread([&] {
      std::fesetround(FE_TONEAREST);
      job(0);
      EXPECT_EQ(std::fegetround(), FE_TONEAREST);
    }).join();
  });
  std::fesetround(FE_UPWARD);
  older_threads.run(2, [](std::size_t /*task*/) { EXPECT_EQ(std::fegetround(), FE_UPWARD); });
  std::fesetround(FE_TONEAREST);
}

TEST(OwnJobs, GetOnlyKernelsAndDrawsThatArePure) {
  int rounds = 0;
  const Jobs counted(2, [&](std::size_t /*count*/, Job job) { ++rounds, job(0); });
  const auto try_on = [&](auto& container) {
    std::vector<Numbered> vertices(container.size());
    const auto uses_jobs = [&](auto kernel, auto draw) {
      rounds = 0;
      container.update_and_draw(kernel, draw, vertices);
      return rounds != 0;
    };
    int calls = 0;
    EXPECT_TRUE(uses_jobs(kill_none, CopyAll{}));
    EXPECT_TRUE(
        uses_jobs(pure([](Numbered&) { return true; }), pure([](const Numbered&, Numbered&) {})));
    EXPECT_FALSE(uses_jobs([&](auto&) { return ++calls > 0; }, CopyAll{}));
    EXPECT_FALSE(uses_jobs([&](Numbered&) { return ++calls > 0; }, CopyAll{}));
    EXPECT_FALSE(uses_jobs(kill_none, [&](const Numbered&, Numbered&) { ++calls; }));
    EXPECT_EQ(calls, 3 * 4000);
  };
  SoaParallel<Numbered> one(counted, 100);
  spawn_ids(one, 1, 4000);
  try_on(one);
  SoaEmitters<Numbered> many;
  many.set_jobs(counted);
  for (int i = 0; i < 4; ++i) many.spawn_batch(many.create(), std::vector<Numbered>(1000, {1, 0}));
  try_on(many);
}

TEST(OwnJobs, StateInAnEmitterOrAKernelGivesTheSameOnAnyNumber) {
  const auto last_ids = [](std::size_t workers, auto kernel) {
    SoaEmitters<Numbered, Bounds> pool;
    pool.set_jobs(own_threads(workers));
    for (int emitter = 0; emitter < 3; ++emitter) {
      const Instance instance = pool.create();
      for (int id = 1; id <= 1024; ++id) pool.spawn(instance, {id, 0});
    }
    std::vector<Numbered> vertices(pool.size());
    pool.update_and_draw(kernel, simd([](const auto& p, const Bounds& bounds, auto& vertex) {
                           vertex = {bounds.empty() ? 0 : static_cast<int>(bounds.high[0]),
                                     p.updates};
                         }),
                         vertices);
    return std::pair(vertices.front().id, vertices.back().updates);
  };
  for (const std::size_t workers : {1, 2}) {
    EXPECT_EQ(last_ids(workers, simd([](auto& p, auto& bounds) {
                         bounds.add(p.id, 0, 0);
                         return true;
                       })),
              std::pair(1024, 0));
    EXPECT_EQ(last_ids(workers,
                       [n = 0](Numbered& p) mutable {
                         p.updates = ++n;
                         return true;
                       }),
              std::pair(0, 3072));
  }
}

}  // namespace
}  // namespace particlebench::test
