#include "particlebench/allocators/object_pool.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

#include "allocators/checking_upstream.hpp"

namespace particlebench::test {
namespace {

struct Enemy {
  Enemy() { history += "construct "; }
  ~Enemy() { history += "destroy "; }

  void init(int new_health) {
    if (new_health < 0) throw std::invalid_argument("health");
    health = new_health;
    ++uses;
    history += "init ";
  }
  void shutdown() { history += "shutdown "; }

  static inline std::string history;
  int health = 0;
  int uses = 0;
};

TEST(ObjectPool, KeepsObjectsConstructedBetweenUsesAndDestroysLeakedOnes) {
  Enemy::history.clear();
  {
    ObjectPool<Enemy> pool;
    pool.release(pool.acquire(10));
    const Enemy* const leaked = pool.acquire(20);
    EXPECT_EQ(leaked->health, 20);
    EXPECT_EQ(leaked->uses, 2);
    EXPECT_EQ(pool.live(), 1U);
  }
  EXPECT_EQ(Enemy::history, "construct init shutdown init destroy ");
}

TEST(ObjectPool, AThrowingInitLosesNoObject) {
  ObjectPool<Enemy> pool;
  EXPECT_THROW((void)pool.acquire(-1), std::invalid_argument);
  EXPECT_EQ(pool.live(), 0U);
  EXPECT_EQ(pool.acquire(1)->health, 1);
  EXPECT_EQ(pool.peak(), 1U);
}

struct Snake {
  void init(ObjectPool<Snake>& pool, int length) {
    tail = length > 1 ? pool.acquire(pool, length - 1) : nullptr;
  }
  Snake* tail = nullptr;
};

TEST(ObjectPool, InitMayAcquireFromTheSamePool) {
  ObjectPool<Snake> pool;
  const Snake* const head = pool.acquire(pool, 2);
  EXPECT_NE(head->tail, head);
  EXPECT_EQ(head->tail->tail, nullptr);
  EXPECT_EQ(pool.live(), 2U);
}

TEST(ObjectPool, AllocatesNothingInASteadyState) {
  CheckingUpstream upstream;
  ObjectPool<Enemy> pool(&upstream);
  std::array<Enemy*, 200> enemies{};
  for (Enemy*& enemy : enemies) enemy = pool.acquire(1);
  const std::size_t requests = upstream.requests();
  for (int round = 0; round < 5; ++round) {
    for (Enemy* const enemy : enemies) pool.release(enemy);
    for (Enemy*& enemy : enemies) enemy = pool.acquire(1);
  }
  EXPECT_EQ(upstream.requests(), requests);
  EXPECT_EQ(pool.peak(), enemies.size());
  EXPECT_EQ(pool.stats().reserved_bytes, upstream.bytes_out());
}

TEST(ObjectPool, ASecondReleaseStopsTheProgram) {
  ObjectPool<char> pool;
  char* const object = pool.acquire();
  pool.release(object);
  EXPECT_DEATH(pool.release(object), "released twice");
}

}  // namespace
}  // namespace particlebench::test
