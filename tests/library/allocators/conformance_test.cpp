// What every byte allocator must do. Ledger checks each block, and CheckingUpstream checks at the
// end of each test that everything came back.
#include <gtest/gtest.h>

#include <algorithm>
#include <list>
#include <memory>
#include <numeric>
#include <ostream>

#include "allocators/ledger.hpp"
#include "particlebench/allocators/memory_resource.hpp"
#include "particlebench/allocators/standard_allocator.hpp"
#include "random.hpp"

namespace particlebench::test {

void PrintTo(const AllocatorSubject& subject, std::ostream* out) {
  *out << subject.name << '_' << subject.bytes << "_aligned_" << subject.alignment;
}

namespace {

class AllocatorConformance : public testing::TestWithParam<AllocatorSubject> {
 protected:
  void* allocate_typical() { return ledger.allocate(GetParam().bytes, GetParam().alignment); }

  void fill_to(std::size_t blocks) {
    while (ledger.blocks() < blocks) allocate_typical();
  }

  void expect_true_stats() const {
    const AllocatorStats stats = allocator->stats();
    EXPECT_EQ(stats.live_blocks, ledger.blocks());
    EXPECT_GE(stats.live_bytes, ledger.bytes());
    EXPECT_GE(stats.peak_bytes, stats.live_bytes);
    EXPECT_GE(stats.reserved_bytes, stats.live_bytes);
    EXPECT_EQ(stats.reserved_bytes, upstream.bytes_out());
  }

  CheckingUpstream upstream;
  std::unique_ptr<AnyAllocator> allocator{GetParam().create(&upstream)};
  Ledger ledger{*allocator, upstream};
};

TEST_P(AllocatorConformance, ServesRandomRequests) {
  Random random(7);
  for (const std::size_t percent_allocating : {80, 50, 20, 70, 40}) {
    for (int step = 0; step < 500; ++step) {
      if (ledger.blocks() != 0 && random.below(100) >= percent_allocating) {
        ledger.free(random.below(ledger.blocks()));
      } else if (random.below(2) == 0) {
        allocate_typical();
      } else {
        const std::size_t bytes = random.below(random.below(8) == 0 ? 3000 : 160);
        ledger.allocate(bytes, std::size_t{1} << random.below(9));
      }
    }
    expect_true_stats();
  }
  ledger.free_all();
  expect_true_stats();
  EXPECT_EQ(allocator->stats().live_bytes, 0U);
}

TEST_P(AllocatorConformance, KeepsAlignmentInLaterChunks) {
  fill_to(2200);  // more than any allocator's first chunk
  EXPECT_GT(upstream.requests(), 1U);
  EXPECT_EQ(allocator->stats().passed_upstream, 0U);
  ledger.free_all();
}

TEST_P(AllocatorConformance, GivesDistinctBlocksForZeroAndTinySizes) {
  for (int round = 0; round < 3; ++round) {
    for (std::size_t bytes = 0; bytes < sizeof(void*); ++bytes) {
      for (const std::size_t alignment : {1, 1, 2, 8, 256}) ledger.allocate(bytes, alignment);
    }
    expect_true_stats();
    for (int i = 0; i < 25; ++i) ledger.free(0);
  }
  ledger.free_all();
}

TEST_P(AllocatorConformance, TakesNoMoreMemoryWithEachRefill) {
  const auto refill = [&](int times) {
    for (int i = 0; i < times; ++i) {
      ledger.free_all();
      fill_to(150);
    }
  };
  refill(5);
  const std::size_t settled = upstream.bytes_out();
  refill(15);
  EXPECT_LE(upstream.bytes_out(), settled);
  ledger.free_all();
}

TEST_P(AllocatorConformance, SurvivesAFailureAtEachOfItsFirstRequestsUpstream) {
  for (std::size_t served = 0; served < 5; ++served) {
    CheckingUpstream failing;
    const std::unique_ptr<AnyAllocator> starved(GetParam().create(&failing));
    Ledger blocks(*starved, failing);
    failing.fail_after(served);
    const auto exhaust = [&] {
      for (int i = 0; i < 100; ++i) blocks.allocate(GetParam().bytes, GetParam().alignment);
      for (int i = 0; i < 5; ++i) blocks.allocate(5000, 8);
    };
    EXPECT_THROW(exhaust(), std::bad_alloc);
    EXPECT_EQ(starved->stats().live_blocks, blocks.blocks());
    EXPECT_EQ(starved->stats().reserved_bytes, failing.bytes_out());
    failing.fail_after(CheckingUpstream::never);
    exhaust();
    blocks.free_all();
  }
}

TEST_P(AllocatorConformance, FreesAndReusesWhileUpstreamIsDry) {
  fill_to(100);
  upstream.fail_after(0);
  EXPECT_THROW(fill_to(10'000), std::bad_alloc);
  expect_true_stats();
  const std::size_t served = ledger.blocks();
  ledger.free_all();
  // First-fit takes a map node from upstream even for space that it already has.
  if (std::string(GetParam().name).starts_with("FirstFit")) {
    upstream.fail_after(CheckingUpstream::never);
  }
  fill_to(served);
  expect_true_stats();
  ledger.free_all();
}

TEST_P(AllocatorConformance, GivesBackWhatIsIdleBeforeItFailsOnABudget) {
  constexpr std::size_t budget = 2 << 20;
  // These keep arenas or single blocks until they are destroyed, and the arena frees by reset.
  const std::string name = GetParam().name;
  if (name.starts_with("FirstFit") || name.starts_with("FrameArena")) GTEST_SKIP();
  upstream.set_budget(budget);
  for (const std::size_t bytes : {65536, 1000, 1 << 20, 5000, 250, 200000}) {
    while (ledger.blocks() * bytes < budget * 2 / 3 - bytes / 2) ledger.allocate(bytes, 8);
    ledger.free_all();
  }
}

TEST_P(AllocatorConformance, RefusesAnImpossibleSize) {
  MemoryResource<AnyAllocator> resource(*allocator);
  const volatile std::size_t impossible = CheckingUpstream::never - 3;
  EXPECT_THROW((void)resource.allocate(impossible, 8), std::bad_alloc);
  StandardAllocator<std::uint64_t, AnyAllocator> standard(*allocator);
  EXPECT_THROW((void)standard.allocate(impossible / 8 + 2), std::bad_alloc);  // wraps to 8 bytes
  expect_true_stats();
}

TEST_P(AllocatorConformance, ReportsLeaksAndRemembersThePeak) {
  EXPECT_EQ(leak_report(*allocator), "");
  fill_to(3);
  const std::size_t block_bytes = allocator->stats().live_bytes / 3;
  EXPECT_LT(block_bytes, GetParam().bytes + 8);
  EXPECT_EQ(leak_report(*allocator),
            "leaked " + std::to_string(3 * block_bytes) + " bytes in 3 blocks");
  ledger.free(0);
  ledger.free(0);
  EXPECT_EQ(leak_report(*allocator), "leaked " + std::to_string(block_bytes) + " bytes in 1 block");
  ledger.free(0);
  EXPECT_EQ(leak_report(*allocator), "");
  EXPECT_GE(allocator->stats().peak_bytes, 3 * block_bytes);
}

TEST_P(AllocatorConformance, ReturnsEverythingUpstreamDespiteLeaks) {
  fill_to(400);
  allocator.reset();
  EXPECT_EQ(upstream.bytes_out(), 0U);
}

#ifdef PARTICLEBENCH_ASAN
TEST_P(AllocatorConformance, PoisonsFreeBlocks) {
  std::vector<char*> blocks;
  for (int i = 0; i < 200; ++i) blocks.push_back(static_cast<char*>(allocate_typical()));
  ledger.free_all();
  // The sanitiser works in units of 8 bytes, so it may not cover a ragged end.
  const std::size_t last_whole = GetParam().bytes < 16 ? 0 : GetParam().bytes - 8;
  for (char* const block : blocks) {
    ASSERT_TRUE(__asan_address_is_poisoned(block + (is_aligned(block, 8) ? 0 : 4)));
    ASSERT_TRUE(__asan_address_is_poisoned(block + last_whole));
  }
}
#endif

TEST_P(AllocatorConformance, WorksAsAStandardAllocator) {
  using Allocator = StandardAllocator<int, AnyAllocator>;
  const Allocator ours(*allocator);
  const std::unique_ptr<AnyAllocator> other(GetParam().create(&upstream));
  EXPECT_TRUE(ours == (StandardAllocator<char, AnyAllocator>(ours)));
  EXPECT_FALSE(ours == Allocator(*other));
  {
    std::list<int, Allocator> list(100, 1, ours);
    std::list<int, Allocator> foreign(10, 2, Allocator(*other));
    list.swap(foreign);
    list.push_back(3);
    EXPECT_EQ(std::accumulate(list.begin(), list.end(), 0), 23);
    EXPECT_EQ(allocator->stats().live_blocks, 100U);
    EXPECT_EQ(other->stats().live_blocks, 11U);
  }
  EXPECT_EQ(leak_report(*allocator) + leak_report(*other), "");
}

TEST_P(AllocatorConformance, WorksAsAMemoryResource) {
  MemoryResource<AnyAllocator> resource(*allocator);
  {
    std::pmr::vector<int> numbers(&resource);
    for (int i = 1; i <= 1000; ++i) numbers.push_back(i);
    EXPECT_EQ(std::accumulate(numbers.begin(), numbers.end(), 0), 500'500);
    EXPECT_EQ(allocator->stats().live_blocks, 1U);
  }
  EXPECT_EQ(leak_report(*allocator), "");
}

INSTANTIATE_TEST_SUITE_P(All, AllocatorConformance, testing::ValuesIn(allocator_subjects()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace particlebench::test
