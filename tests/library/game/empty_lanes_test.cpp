// A kernel only ever sees values that a live particle has, and a draw only a survivor's.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdint>
#include <vector>

#include "game/containers.hpp"
#include "random.hpp"

// Its operators run once for each lane, so they see what a struct's own division would.
struct Witness {
  std::int32_t id;
  std::int32_t frames_left;
};

namespace witness {
std::vector<std::int32_t> frames_left;  // by id, before the frame; 0 once dead
std::int32_t passed = 0;                // 1 while a draw follows a kernel
std::atomic<std::size_t> strangers = 0;

Witness check(const Witness& seen, std::int32_t frames_passed) {
  const auto id = static_cast<std::size_t>(seen.id);
  if (id >= frames_left.size() || seen.frames_left <= 0 ||
      seen.frames_left + frames_passed != frames_left[id])
    ++strangers;
  return seen;
}
}  // namespace witness

inline Witness operator-(const Witness& seen, int frames) {
  return {seen.id, witness::check(seen, 0).frames_left - frames};
}
inline Witness operator-(const Witness& seen) { return witness::check(seen, witness::passed); }

struct Watched {
  Witness witness;
};
PARTICLEBENCH_FIELDS(Witness, id, frames_left);
PARTICLEBENCH_FIELDS(Watched, witness);

namespace particlebench::test {
namespace {

template <class Maker>
class EmptyLanes : public testing::Test {
 protected:
  static void play(std::uint64_t seed, std::size_t most_births, int frames) {
    constexpr auto kernel = simd([](auto& p) {
      p.witness = p.witness - 1;
      return p.witness.frames_left > 0;
    });
    constexpr auto draw = simd([](const auto& p, auto& vertex) { vertex.witness = -p.witness; });
    auto container = Maker::template make<Watched>();
    std::vector<std::int32_t>& model = witness::frames_left = {0};
    std::vector<Watched> vertices(40'000);
    Random random(seed);
    for (int frame = 0; frame < frames; ++frame) {
      for (std::size_t births = random.below(3) == 0 ? random.below(most_births) : 0; births != 0;
           --births) {
        model.push_back(random.between(1, random.below(8) == 0 ? 30 : 6));
        container.spawn({{static_cast<std::int32_t>(model.size() - 1), model.back()}});
      }
      const std::size_t choice = random.below(40);
      witness::passed = choice < 34 ? 1 : 0;
      if (choice < 16) {
        container.update(kernel);
      } else if (choice < 32) {
        container.update_and_draw(kernel, draw, vertices);
      } else if (choice < 34) {
        container.update([&](Watched& p) { return kernel(p); });
      } else if (choice < 38) {
        container.draw(draw, vertices);
      } else if (choice < 39) {
        container = decltype(container)(container);
      } else {
        container.clear();
        model.assign(model.size(), 0);
      }
      std::size_t live = 0;
      for (std::int32_t& left : model) live += (left = std::max(left - witness::passed, 0)) > 0;
      ASSERT_EQ(container.size(), live);
      ASSERT_EQ(witness::strangers.exchange(0), 0U) << "seed " << seed << ", frame " << frame;
    }
  }
};
using WithLanes = testing::Types<SIMD_MAKERS>;
TYPED_TEST_SUITE(EmptyLanes, WithLanes, MakerNames);

TYPED_TEST(EmptyLanes, HoldALiveParticlesValues) {
  this->play(1, 8, 600);
  this->play(2, 150, 300);
  this->play(3, 20'000, 8);
}

TEST(PoolLanes, ForgetAKilledInstance) {
  SoaPool<Watched> pool;
  const Instance kept = pool.create();
  const Instance killed = pool.create();
  witness::frames_left = {9, 9};
  pool.spawn(kept, {{0, 9}});
  pool.spawn(killed, {{1, 9}});
  const auto look = simd([](auto& p) { return (p.witness - 0).id >= 0; });
  pool.update(look);
  pool.kill(killed);
  witness::frames_left[1] = witness::passed = 0;
  Watched vertices[2];
  EXPECT_EQ(
      pool.draw(simd([](const auto& p, auto& vertex) { vertex.witness = -p.witness; }), vertices),
      1U);
  pool.update(look);
  EXPECT_EQ(witness::strangers.exchange(0), 0U);
}

}  // namespace
}  // namespace particlebench::test
