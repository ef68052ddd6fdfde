#include "particlebench/allocators/guard_pool.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include <optional>
#include <utility>

#include "allocators/checking_upstream.hpp"

namespace particlebench::test {
namespace {

constexpr std::size_t block_bytes = 24;

template <class Pool>
class GuardPoolTest : public testing::Test {
 protected:
  GuardPoolTest() {
    pool.set_handler([](GuardFault fault, void* block) { reported = {fault, block}; });
  }

  static bool was_reported(GuardFault fault, void* block) {
    return std::exchange(reported, {}) == std::pair(fault, block);
  }

  void TearDown() override { EXPECT_FALSE(std::exchange(reported, {})) << "an unexpected fault"; }

  static inline std::optional<std::pair<GuardFault, void*>> reported;
  Pool pool{block_bytes, 8};
};

using GuardPools = testing::Types<GuardPool, GuardPoolFifo>;
TYPED_TEST_SUITE(GuardPoolTest, GuardPools);

TYPED_TEST(GuardPoolTest, ReportsAnOverrunAndLeavesTheBlockAlone) {
  for (const std::size_t offset : {block_bytes, block_bytes + 1}) {
    auto* const block = static_cast<char*>(this->pool.allocate());
    block[offset] = 0;
    this->pool.deallocate(block);
    EXPECT_TRUE(this->was_reported(GuardFault::overrun, block));
  }
  EXPECT_EQ(this->pool.stats().live_blocks, 2U);
}

TYPED_TEST(GuardPoolTest, ReportsADoubleFree) {
  void* const block = this->pool.allocate();
  this->pool.deallocate(block);
  this->pool.deallocate(block);
  EXPECT_TRUE(this->was_reported(GuardFault::double_free, block));
  EXPECT_NE(this->pool.allocate(), this->pool.allocate());
}

TYPED_TEST(GuardPoolTest, ReportsAFreeWithAnotherSize) {
  void* const block = this->pool.allocate(16, 8);
  for (const std::size_t wrong_bytes : {8, 500}) {
    this->pool.deallocate(block, wrong_bytes, 8);
    EXPECT_TRUE(this->was_reported(GuardFault::wrong_type, block));
  }
  this->pool.deallocate(block, 16, 8);
  EXPECT_EQ(leak_report(this->pool), "");
}

TYPED_TEST(GuardPoolTest, OnlyTheFifoFormReusesAFreedBlockLast) {
  constexpr bool fifo = std::is_same_v<TypeParam, GuardPoolFifo>;
  void* const block = this->pool.allocate();
  this->pool.deallocate(block);
  std::size_t others = 0;
  while (others < TypeParam::blocks_per_chunk && this->pool.allocate() != block) ++others;
  EXPECT_EQ(others, fifo ? TypeParam::blocks_per_chunk - 1 : 0);
}

TEST(GuardPoolDeathTest, AbortsByDefault) {
  GuardPool pool(block_bytes);
  void* const block = pool.allocate();
  pool.deallocate(block);
  EXPECT_DEATH(pool.deallocate(block), "guard pool: double free");
}

struct Bullet : GuardPooled<Bullet> {
  virtual ~Bullet() = default;
  int damage = 3;
};

struct Rocket : Bullet {
  std::array<char, 100> fuel{};
};

struct alignas(64) Shell : GuardPooled<Shell> {
  int calibre = 0;
};

TEST(GuardPooled, PutsNewAndDeleteOnTheTypesOwnPool) {
  const Bullet* const bullet = new Bullet;
  EXPECT_EQ(Bullet::pool().stats().live_bytes, sizeof(Bullet));
  EXPECT_EQ(Shell::pool().stats().live_blocks, 0U);
  delete bullet;
  EXPECT_EQ(leak_report(Bullet::pool()), "");
}

TEST(GuardPooled, PassesALargerDerivedClassUpstream) {
  const std::size_t passed = Bullet::pool().stats().passed_upstream;
  const Bullet* const rocket = new Rocket;
  EXPECT_EQ(Bullet::pool().stats().passed_upstream, passed + 1);
  delete rocket;
  EXPECT_EQ(leak_report(Bullet::pool()), "");
}

TEST(GuardPooled, AlignsAnOverAlignedType) {
  for (const Shell* const shell : {new Shell, new Shell, new Shell}) {
    EXPECT_TRUE(is_aligned(shell, alignof(Shell)));
    delete shell;
  }
  EXPECT_EQ(Shell::pool().stats().peak_bytes, 3 * sizeof(Shell));
  EXPECT_EQ(leak_report(Shell::pool()), "");
}

TEST(GuardPooled, CatchesAnOverrunOfAnObjectSmallerThanItsBlock) {
  static int overruns = 0;
  for (const std::size_t block_bytes : {3, 7, 64}) {
    GuardPool pool(block_bytes, 1);
    pool.set_handler(
        [](GuardFault fault, void*) { overruns += fault == GuardFault::overrun ? 1 : 0; });
    const std::size_t bytes = std::min<std::size_t>(block_bytes, 20);
    for (const std::size_t written : {bytes, bytes + 1})
      pool.deallocate(std::memset(pool.allocate(bytes, 1), 0, written), bytes, 1);
  }
  EXPECT_EQ(overruns, 3);
}

}  // namespace
}  // namespace particlebench::test
