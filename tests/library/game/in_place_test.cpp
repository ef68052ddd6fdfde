// What in_place.hpp adds to VectorSimd, which the other suites cover: other arrays, and order.
#include "particlebench/in_place.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "game/any_numbered.hpp"
#include "particlebench/math.hpp"

// As an engine has it: it owns things, and cannot be copied.
struct Engines {
  std::string name;
  std::int32_t id;
  std::unique_ptr<int> owned;
  std::int32_t updates;
};
PARTICLEBENCH_FIELDS(Engines, id, updates);

namespace particlebench::test {
namespace {

std::vector<Numbered> numbered_to(int last) {
  std::vector<Numbered> particles;
  particles.reserve(static_cast<std::size_t>(last));  // exactly, so that ASan sees any overrun
  for (int id = 1; id <= last; ++id) particles.push_back({id, 0});
  return particles;
}

std::vector<int> ids_of(const auto& particles) {
  std::vector<int> ids;
  for (const auto& p : particles) ids.push_back(p.id);
  return ids;
}

TEST(InPlace, KeepsTheOrderOfSurvivorsVerticesAndDeathsAtEverySize) {
  for (int count = 0; count < 140; ++count) {
    for (const int divisor : {1, 2, 7, 1000}) {
      std::vector<Numbered> particles = numbered_to(count);
      std::vector<int> living;
      std::vector<int> dying;
      for (const int id : ids_of(particles)) (id % divisor != 0 ? living : dying).push_back(id);
      std::vector<Numbered> vertices(living.size());
      std::vector<int> dead;
      particles.resize(update_and_draw_in_place(keep_order, particles, KillEvery{divisor},
                                                CopyAll{}, vertices,
                                                [&](const Numbered& p) { dead.push_back(p.id); }));
      ASSERT_TRUE(ids_of(particles) == living && ids_of(vertices) == living && dead == dying)
          << count;
      std::vector<Numbered> again(living.size());
      ASSERT_EQ(draw_in_place(particles, CopyAll{}, again), living.size());
      ASSERT_EQ(ids_of(again), living);
    }
  }
}

TEST(InPlace, TakesAPartOfAnArrayOrAnEnginesOwn) {
  std::vector<Numbered> all = numbered_to(30);
  EXPECT_EQ(update_in_place(std::span(all.data() + 3, 5), KillEvery{5}), 4U);
  struct OwnArray {
    Numbered* begin() const { return first; }
    Numbered* end() const { return first + 2; }
    Numbered* first;
  };
  EXPECT_EQ(update_in_place(keep_order, OwnArray{&all[20]}, KillEvery{5}), 2U);
  for (const Numbered& p : all)
    EXPECT_EQ(p.updates, (p.id > 3 && p.id < 9) || p.id == 21 || p.id == 22) << p.id;
}

TEST(InPlace, ADrawKeepsItsStateFromFirstToLast) {
  std::vector<Numbered> particles = numbered_to(300);
  std::vector<Numbered> vertices(300);
  const auto count = [n = 0](const Numbered& /*p*/, Numbered& vertex) mutable { vertex.id = ++n; };
  EXPECT_EQ(update_and_draw_in_place(particles, KillEvery{1000}, count, vertices), 300U);
  EXPECT_EQ(ids_of(vertices), ids_of(particles));
  EXPECT_EQ(draw_in_place(particles, count, vertices), 300U);
  EXPECT_EQ(ids_of(vertices), ids_of(particles));
}

TEST(InPlace, ADrawSeesNoParticleThatThereIsNoRoomFor) {
  Numbered vertices[10];
  Bounds drawn;
  draw_in_place(numbered_to(100), simd([&](const auto& p, auto& /*v*/) { drawn.add(p.id, 0, 0); }),
                vertices);
  EXPECT_EQ(drawn.high[0], 10);
}

TEST(InPlace, MovesAParticleThatOwnsThings) {
  std::vector<Engines> particles;
  for (int id = 1; id <= 100; ++id)
    particles.push_back({std::to_string(id), id, std::make_unique<int>(id), 0});
  particles.resize(update_in_place(particles, KillEvery{3}));
  particles.resize(update_in_place(keep_order, particles, KillEvery{2}));
  EXPECT_EQ(particles.size(), 33U);
  for (const Engines& p : particles)
    EXPECT_TRUE(p.name == std::to_string(p.id) && *p.owned == p.id && p.updates == 2);
}

TEST(InPlace, AVectorIsCutToItsSurvivorsIfOnDeathThrows) {
  std::vector<Numbered> particles = numbered_to(6);
  const auto fail = [](const Numbered& /*dead*/) { throw std::runtime_error("no room"); };
  EXPECT_THROW(static_cast<void>(update_in_place(keep_order, particles, KillEvery{2}, fail)),
               std::runtime_error);
  EXPECT_EQ(ids_of(particles), (std::vector{1, 3, 5}));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(static_cast<void>(update_in_place(std::span(particles), KillEvery{3}, fail)),
               "cannot be cut");
  const auto grow = [&](const Numbered& /*dead*/) { particles.reserve(1000); };
  EXPECT_DEATH(static_cast<void>(update_in_place(particles, KillEvery{3}, grow)),
               "on_death changed");
  const auto trail = [&](Numbered& p) {
    particles.push_back(Numbered(p));
    return true;
  };
  EXPECT_DEATH(static_cast<void>(update_in_place(particles, trail)), "changed the container");
}

TEST(InPlace, AKernelThatThrowsLeavesEachSurvivorOnce) {
  const auto kernel = [](Numbered& p) {
    if (p.id == 71) throw std::runtime_error("no floor");
    return p.id % 2 == 0;
  };
  std::vector<int> living = ids_of(numbered_to(150));
  std::erase_if(living, [](int id) { return id % 2 != 0 && id != 71; });
  const auto sorted = [](std::vector<int> ids) {
    std::sort(ids.begin(), ids.end());
    return ids;
  };
  const auto try_with = [&](auto... order) {
    std::vector<Numbered> cut = numbered_to(150);
    EXPECT_THROW(static_cast<void>(update_in_place(order..., cut, kernel)), std::runtime_error);
    EXPECT_EQ(sizeof...(order) != 0 ? ids_of(cut) : sorted(ids_of(cut)), living);
    // The caller of this one still has the old count.
    std::vector<Numbered> whole = numbered_to(150);
    EXPECT_THROW(static_cast<void>(update_in_place(order..., std::span(whole), kernel)),
                 std::runtime_error);
    EXPECT_EQ(sorted(ids_of(whole)), ids_of(numbered_to(150)));
    EXPECT_EQ(ids_of(std::span(whole).first(living.size())), ids_of(cut));
  };
  try_with();
  try_with(keep_order);
}

}  // namespace
}  // namespace particlebench::test
