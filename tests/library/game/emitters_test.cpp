// SoaEmitters, against a plain vector for each emitter.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "game/any_numbered.hpp"
#include "game/own_threads.hpp"
#include "particlebench/containers/soa_emitters.hpp"
#include "random.hpp"

namespace particlebench::test {
namespace {

// No default constructor, and something to release.
struct Torch {
  explicit Torch(int step) : by(std::make_shared<int>(step)) {}
  std::shared_ptr<int> by;
};

using Torches = SoaEmitters<Numbered, Torch>;
using Pairs = std::vector<std::pair<int, int>>;

constexpr auto burn = simd([](auto& p, Torch& torch) { return (p.updates -= *torch.by) > 0; });
constexpr auto shine = simd([](const auto& p, const Torch& torch, auto& vertex) {
  vertex.id = p.id + *torch.by;
  vertex.updates = p.updates;
});

constexpr auto shine_alone =
    pure([](const Numbered& p, const Torch& torch, Numbered& vertex) { shine(p, torch, vertex); });

struct Plain {
  Instance handle;
  int by;
  bool exists = true;
  bool paused = false;
  bool hidden = false;
  Pairs particles{};
};

Pairs in_order(Pairs pairs) {
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

void expect_vertices(const Torches& pool, const std::vector<Plain>& model,
                     std::span<const Numbered> written, std::size_t room) {
  std::size_t shown = 0;
  std::size_t in_ranges = 0;
  for (const Plain& plain : model) {
    const auto [first, count] = pool.drawn(plain.handle);
    ASSERT_LE(first + count, written.size());
    Pairs drawn;
    for (const Numbered& vertex : written.subspan(first, count))
      drawn.emplace_back(vertex.id - plain.by, vertex.updates);
    const Pairs right = plain.hidden ? Pairs{} : in_order(plain.particles);
    ASSERT_TRUE(std::ranges::includes(right, in_order(drawn)));
    shown += right.size();
    in_ranges += count;
  }
  EXPECT_EQ(written.size(), std::min(shown, room));
  EXPECT_EQ(in_ranges, written.size());
}

// Returns a hash of all vertices, in the order that they were written.
std::uint64_t play_at_random(const Jobs& jobs) {
  Torches pool;
  pool.set_jobs(jobs);
  std::vector<Plain> model;
  Random random(9);
  std::uint64_t hash = 0;
  int next_id = 0;
  for (int frame = 0; frame < 90 && !testing::Test::HasFailure(); ++frame) {
    SCOPED_TRACE(frame);
    const int by = random.between(1, 3);
    model.push_back({pool.create(Torch(by)), by});
    for (int changes = 0; changes < 9; ++changes) {
      Plain& plain =
          model[model.size() - 1 - random.below(std::min<std::size_t>(model.size(), 25))];
      const std::size_t choice = random.below(20);
      if (choice == 0) {
        pool.kill(plain.handle);
        plain.exists = false;
        plain.particles.clear();
      } else if (choice < 3) {
        pool.set_paused(plain.handle, plain.paused = !plain.paused);
      } else if (choice < 5) {
        pool.set_hidden(plain.handle, plain.hidden = !plain.hidden);
      }
      for (std::size_t births = random.below(choice == 19 ? 900 : 40); births != 0; --births) {
        const Numbered newborn{next_id += 10, random.between(1, 14)};
        EXPECT_EQ(pool.spawn(plain.handle, newborn), plain.exists);
        if (plain.exists) plain.particles.emplace_back(newborn.id, newborn.updates);
      }
    }
    if (frame % 11 == 0) pool = Torches(pool);
    if (frame % 13 == 0) pool.shrink_to_fit();

    const std::size_t way = random.below(6);
    Pairs dying;
    for (Plain& plain : model) {
      if (way == 0 || plain.paused) continue;
      for (auto& [id, left] : plain.particles) {
        left -= plain.by;
        if (left <= 0) dying.emplace_back(id, plain.handle.slot);
      }
      std::erase_if(plain.particles, [](const auto& p) { return p.second <= 0; });
    }
    Pairs dead;
    const auto note = [&](const Numbered& p, Instance instance) {
      dead.emplace_back(p.id, instance.slot);
    };
    std::vector<Numbered> vertices(random.below(4) == 0 ? random.below(pool.size() + 1)
                                                        : pool.size());
    const std::size_t room = vertices.size();
    const auto draw_with = [&](auto draw) {
      if (way == 0) vertices.resize(pool.draw(draw, vertices));
      if (way == 3) vertices.resize(pool.update_and_draw(burn, draw, vertices, note));
      if (way > 3) vertices.resize(pool.update_and_draw(burn, draw, vertices));
    };
    frame % 2 == 0 ? draw_with(shine) : draw_with(shine_alone);
    if (way == 1) pool.update(burn);
    if (way == 2) pool.update([](Numbered& p, Torch& torch) { return burn(p, torch); }, note);
    EXPECT_EQ(in_order(dead), way == 2 || way == 3 ? in_order(dying) : Pairs{});
    if (way != 1 && way != 2) expect_vertices(pool, model, vertices, room);
    for (const Numbered& vertex : vertices) hash = mix(hash + static_cast<unsigned>(vertex.id));

    std::vector<Pairs> held(model.size());
    pool.for_each([&](const Numbered& p, Instance instance) {
      held[instance.slot].emplace_back(p.id, p.updates);
    });
    std::size_t total = 0;
    for (const Plain& plain : model) {
      EXPECT_EQ(pool.size(plain.handle), plain.particles.size());
      EXPECT_TRUE(!plain.exists || in_order(held[plain.handle.slot]) == in_order(plain.particles));
      total += plain.particles.size();
    }
    EXPECT_EQ(pool.size(), total);
  }
  return hash;
}

TEST(Emitters, BehaveAsAVectorEachWithAnyNumberOfJobs) {
  const std::uint64_t alone = play_at_random({});
  EXPECT_EQ(play_at_random(own_threads(3)), alone);
  // A job system that has no memory for its jobs.
  EXPECT_EQ(play_at_random({2, [](std::size_t, Job) { throw std::bad_alloc(); }}), alone);
}

// Wider than a cache line, with bytes that lie in no column.
struct Named {
  int id, left;
  char name[70];
};

}  // namespace
}  // namespace particlebench::test

PARTICLEBENCH_FIELDS(particlebench::test::Named, id, left);

namespace particlebench::test {
namespace {

TEST(Emitters, KeepOrderAndTakeTurnsAsVectorsDo) {
  const auto kernel = simd([](auto& p) { return --p.left > 0; });
  const auto draw = simd([](const auto& p, auto& vertex) { vertex.id = p.id; });
  SoaEmitters<Named> pool;
  pool.set_jobs(own_threads(2));
  std::vector<Instance> handles(12);
  for (Instance& handle : handles) handle = pool.create();
  std::vector<std::vector<Named>> model(handles.size());
  Random random(4);
  std::vector<Numbered> vertices;
  for (int frame = 0, id = 0; frame < 80; ++frame) {
    const std::size_t way = random.below(5);
    std::size_t deaths = 0;
    for (std::size_t i = 0; i < handles.size(); ++i) {
      for (std::size_t births = random.below(random.below(9) == 0 ? 400 : 9); births != 0;
           --births) {
        ++id;
        pool.spawn(handles[i],
                   model[i].emplace_back(Named{id, random.between(1, 9), {static_cast<char>(id)}}));
      }
      if (way == 0 && i % 2 == 0) continue;
      if (way == 0) pool.update(keep_order, handles[i], kernel);
      deaths += std::erase_if(model[i], [&](const Named& p) { return p.left == 1; });
      for (Named& p : model[i]) kernel(p);
    }
    const auto count = [&](const Named& dead) { deaths -= dead.left == 0 ? 1 : 0; };
    vertices.resize(pool.size());
    if (way == 1) pool.update(keep_order, kernel);
    if (way == 2) pool.update(keep_order, [](Named& p) { return --p.left > 0; }, count);
    if (way == 3) pool.update_and_draw(keep_order, kernel, draw, vertices);
    if (way == 4) pool.update_and_draw(keep_order, kernel, draw, vertices, count);
    ASSERT_TRUE((way != 2 && way != 4) || deaths == 0);
    std::size_t all = 0;
    for (std::size_t i = 0; i < handles.size(); all += model[i++].size()) {
      ASSERT_TRUE(way >= 3 || pool.draw(handles[i], draw, vertices) == model[i].size());
      const auto [first, drawn] = pool.drawn(handles[i]);
      ASSERT_TRUE(std::ranges::equal(std::span(vertices).subspan(first, drawn), model[i], {},
                                     &Numbered::id, &Named::id));
    }
    ASSERT_EQ(pool.size(), all);
    pool.for_each([](const Named& p) { ASSERT_EQ(p.name[0], static_cast<char>(p.id)); });
  }
}

TEST(Emitters, OneIsUpdatedAndDrawnAlone) {
  Torches pool;
  const Instance first = pool.create(Torch(1));
  const Instance second = pool.create(Torch(2));
  for (int id = 0; id < 40; ++id) pool.spawn(id % 2 == 0 ? first : second, {id, 1 + id % 4});
  int deaths = 0;
  pool.update(second, burn,
              [&](const Numbered&, Instance whose) { deaths += whose == second ? 1 : 9; });
  EXPECT_EQ(std::tuple(deaths, pool.size(first), pool.size(second), pool.size()),
            std::tuple(10, 20U, 10U, 30U));
  pool.set_paused(first, true);
  pool.update(first, burn);
  pool.update(Instance{}, burn);
  std::vector<Numbered> vertices(40);
  EXPECT_EQ(pool.draw(first, shine, vertices), 20U);
  pool.set_hidden(first, true);
  EXPECT_EQ(pool.draw(first, shine, vertices) + pool.draw(Instance{}, shine, vertices), 0U);
}

TEST(Emitters, AReferenceToOneLastsUntilItIsKilled) {
  SoaEmitters<Numbered, int> pool;
  const Instance first = pool.create(1);
  int& state = pool.emitter(first);
  for (int i = 0; i < 300; ++i) pool.create(i);
  pool.reserve(100, 5000);
  const SoaEmitters<Numbered, int> copy = pool;
  state = 7;
  EXPECT_EQ(std::pair(pool.emitter(first), copy.emitter(first)), std::pair(7, 1));
}

TEST(Emitters, OnDeathMayKillTheFinishedAndCreateOthers) {
  Torches pool;
  const Torch torch(1);
  for (int emitter = 0; emitter < 20; ++emitter) {
    const Instance handle = pool.create(torch);
    for (int i = 0; i < 40; ++i) pool.spawn(handle, {i, 1 + emitter % 2});
  }
  int deaths = 0;
  pool.update(burn, [&](const Numbered& /*dead*/, Instance instance) {
    ++deaths;
    if (!pool.finished(instance)) return;
    pool.kill(instance);
    for (int i = 0; i < 5; ++i) pool.create(Torch(2));
  });
  EXPECT_EQ(deaths, 400);
  EXPECT_EQ(pool.size(), 400U);
  EXPECT_EQ(torch.by.use_count(), 11);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(pool.emitter(Instance{}), "has been killed");
}

TEST(Emitters, AKernelThatKillsOrCreatesOneStopsTheProgram) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Torches pool;
  const Instance handle = pool.create(Torch(1));
  pool.spawn(handle, {1, 1});
  EXPECT_DEATH(pool.update([&](Numbered&) {
    pool.kill(handle);
    return true;
  }),
               "changed the");
  EXPECT_DEATH(pool.update([&](Numbered&) {
    pool.create(Torch(1));
    return true;
  }),
               "changed the");
}

}  // namespace
}  // namespace particlebench::test
