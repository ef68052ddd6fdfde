#include "particlebench/allocators/size_class_concurrent.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <cstring>
#include <functional>
#include <thread>
#include <vector>

#include "allocators/checking_upstream.hpp"
#include "random.hpp"

namespace particlebench::test {
namespace {

struct Block {
  unsigned char* first;
  std::size_t bytes;
  unsigned char fill;
};

void run_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::thread> threads;
  for (std::size_t i = 0; i < count; ++i) threads.emplace_back(work, i);
  for (std::thread& thread : threads) thread.join();
}

// std::barrier can miss a wake-up in MinGW's GCC 12.
class Barrier {
 public:
  explicit Barrier(std::size_t threads) : threads_(threads) {}

  void arrive_and_wait() {
    const std::size_t everyone = (arrivals_++ / threads_ + 1) * threads_;
    while (arrivals_ < everyone) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }

 private:
  std::size_t threads_;
  std::atomic<std::size_t> arrivals_ = 0;
};

// Upstream has no lock, so ThreadSanitizer also checks that it is only called under the mutex.
class ConcurrentSizeClass : public testing::Test {
 protected:
  // A few classes, so that batches overflow, and now and then a medium block.
  std::vector<Block> allocate(std::size_t count, std::uint64_t seed) {
    Random random(seed);
    std::vector<Block> blocks(count);
    for (Block& block : blocks) {
      block.bytes = random.below(100) == 0 ? 2000 : 17 + random.below(16);
      block.fill = static_cast<unsigned char>(random.below(256));
      block.first = static_cast<unsigned char*>(allocator.allocate(block.bytes, 8));
      std::memset(block.first, block.fill, block.bytes);
    }
    return blocks;
  }

  void check_and_free(const std::vector<Block>& blocks) {
    for (const Block& block : blocks) {
      ASSERT_TRUE(*block.first == block.fill &&
                  std::memcmp(block.first, block.first + 1, block.bytes - 1) == 0);
      allocator.deallocate(block.first, block.bytes, 8);
    }
  }

  void TearDown() override {
    EXPECT_EQ(leak_report(allocator), "");
    EXPECT_EQ(allocator.stats().reserved_bytes, upstream.bytes_out());
  }

  CheckingUpstream upstream;
  ConcurrentSizeClassAllocator allocator{default_size_classes, &upstream};
};

TEST_F(ConcurrentSizeClass, ThreadsFreeEachOthersBlocks) {
  constexpr std::size_t threads = 4;
  std::array<std::vector<Block>, threads> outboxes;
  Barrier all_here(threads);
  run_threads(threads, [&](std::size_t self) {
    std::vector<Block> received;
    for (std::size_t round = 0; round < 12; ++round) {
      // Unequal shares, so that blocks flow through the shared pages.
      outboxes[self] = allocate(self == round % threads ? 3000 : 200, round * threads + self);
      check_and_free(received);
      EXPECT_GT(allocator.stats().reserved_bytes, 0U);
      all_here.arrive_and_wait();
      received = outboxes[(self + 1) % threads];
      all_here.arrive_and_wait();
    }
    check_and_free(received);
  });
}

TEST_F(ConcurrentSizeClass, ShortLivedThreadsInheritCachesInsteadOfAddingMore) {
  std::vector<Block> inherited;
  const auto run_generations = [&](int count) {
    for (int i = 0; i < count; ++i) {
      run_threads(1,
                  [&](std::size_t) { check_and_free(std::exchange(inherited, allocate(50, 9))); });
    }
  };
  run_generations(10);
  const std::size_t settled = upstream.bytes_out();
  run_generations(100);
  EXPECT_LE(upstream.bytes_out(), settled);
  check_and_free(inherited);
}

TEST_F(ConcurrentSizeClass, ThreadsStartAndEndWhileOthersWork) {
  run_threads(3, [&](std::size_t parent) {
    for (std::size_t i = 0; i < 15; ++i) {
      std::vector<Block> orphans;
      run_threads(1, [&](std::size_t) { orphans = allocate(150, parent * 100 + i); });
      check_and_free(orphans);
    }
  });
}

TEST_F(ConcurrentSizeClass, ServesMoreThreadsThanItHasCaches) {
  constexpr std::size_t threads = detail::ThreadSlot::count + 6;
  std::array<std::vector<Block>, threads> outboxes;
  Barrier all_here(threads);
  run_threads(threads, [&](std::size_t self) {
    outboxes[self] = allocate(20, self);
    all_here.arrive_and_wait();
    check_and_free(outboxes[(self + 1) % threads]);
  });
}

TEST_F(ConcurrentSizeClass, AThreadLocalDestructorMayStillFree) {
  static std::function<void()> action;
  struct AtThreadEnd {
    ~AtThreadEnd() { action(); }
  };
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    run_threads(1, [&](std::size_t) {
      // Constructed before the thread's slot is claimed, and so destroyed after it is given up.
      thread_local const AtThreadEnd last;
      action = [this, blocks = allocate(100, seed)] { check_and_free(blocks); };
    });
  }
}

TEST(ThreadSlot, AThreadThatEndsGivesUpItsOwnSlotAndNoOther) {
  using detail::ThreadSlot;
  const std::size_t mine = ThreadSlot::claim();
  for (std::size_t i = 0; i < 2 * ThreadSlot::count; ++i) {
    run_threads(1, [&](std::size_t) {
      EXPECT_NE(ThreadSlot::claim(), mine);
      EXPECT_NE(ThreadSlot::current(), ThreadSlot::none);
    });
  }
}

TEST_F(ConcurrentSizeClass, ANewThreadCanFreeWhileUpstreamIsDry) {
  const std::vector<Block> blocks = allocate(200, 10);
  upstream.fail_after(0);
  run_threads(1, [&](std::size_t) { check_and_free(blocks); });
}

}  // namespace
}  // namespace particlebench::test
