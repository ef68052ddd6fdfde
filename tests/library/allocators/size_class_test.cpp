#include "particlebench/allocators/size_class.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

#include "allocators/checking_upstream.hpp"
#include "particlebench/allocators/size_class_concurrent.hpp"
#include "random.hpp"

namespace particlebench::test {
namespace {

constexpr std::size_t page_bytes = detail::SizeClassPages::page_bytes;

void fill_and_empty(auto& allocator, std::size_t block_bytes, std::size_t pages) {
  std::vector<void*> blocks(pages * detail::SizeClassPages::blocks_per_page(block_bytes));
  for (void*& block : blocks) block = allocator.allocate(block_bytes, 8);
  for (void* const block : blocks) allocator.deallocate(block, block_bytes, 8);
}

TEST(SizeClassAllocator, ReusesEmptyPagesForOtherClasses) {
  CheckingUpstream upstream;
  SizeClassAllocator allocator(default_size_classes, &upstream);
  for (const std::size_t block_bytes : {64, 256, 1024, 40}) {
    fill_and_empty(allocator, block_bytes, 8);
    EXPECT_LT(upstream.bytes_out(), 9 * page_bytes) << block_bytes;
  }
  EXPECT_LT(upstream.requests(), 16U);
}

template <class Allocator>
void expect_a_bounded_reserve() {
  CheckingUpstream upstream;
  Allocator allocator(default_size_classes, &upstream);
  fill_and_empty(allocator, 512, 200);
  const std::size_t requests = upstream.requests();
  fill_and_empty(allocator, 512, 200);
  EXPECT_LE(upstream.requests(), requests + 4);

  // In random order, and with three survivors.
  std::vector<void*> blocks(40'000);
  for (void*& block : blocks) block = allocator.allocate(256, 8);
  for (Random random(3); blocks.size() > 3; blocks.pop_back()) {
    std::swap(blocks[random.below(blocks.size())], blocks.back());
    allocator.deallocate(blocks.back(), 256, 8);
  }
  EXPECT_LT(upstream.bytes_out(), (4 << 20) + 16 * page_bytes);
  allocator.trim();
  EXPECT_LT(upstream.bytes_out(), 4 * page_bytes);
  EXPECT_EQ(allocator.stats().live_blocks, 3U);
}

TEST(SizeClassAllocator, KeepsABoundedReserveUntilTrimmed) {
  expect_a_bounded_reserve<SizeClassAllocator>();
  expect_a_bounded_reserve<ConcurrentSizeClassAllocator>();
}

TEST(SizeClassAllocator, PassesLargeAndOverAlignedRequestsUpstream) {
  SizeClassAllocator allocator;
  const auto passed_after = [&](std::size_t bytes, std::size_t alignment) {
    allocator.deallocate(allocator.allocate(bytes, alignment), bytes, alignment);
    return allocator.stats().passed_upstream;
  };
  EXPECT_EQ(passed_after(1024, 16), 0U);
  EXPECT_EQ(passed_after(256 << 10, 16), 0U);
  EXPECT_EQ(passed_after((256 << 10) + 1, 16), 1U);
  EXPECT_EQ(passed_after(32, 32), 2U);
  EXPECT_EQ(passed_after(2000, 32), 3U);
}

TEST(MediumClass, HoldsEverySizeWithAtMostAnEighthToSpare) {
  for (std::size_t bytes = 1025; bytes <= detail::MediumClass::largest_bytes; ++bytes) {
    const auto size = detail::MediumClass::of(bytes);
    ASSERT_TRUE(size.index < size.count && size.bytes == size.at(size.index).bytes &&
                size.bytes >= bytes && size.bytes <= bytes + bytes / 8)
        << bytes;
  }
}

template <class Allocator>
void expect_medium_blocks_to_be_reused_within_bounds() {
  CheckingUpstream upstream;
  Allocator allocator(default_size_classes, &upstream);
  const auto fill_and_free = [&](std::size_t block_bytes, std::size_t total) {
    std::vector<void*> blocks(total / block_bytes);
    for (void*& block : blocks) block = allocator.allocate(block_bytes, 16);
    const std::size_t held = upstream.bytes_out();
    for (void* const block : blocks) allocator.deallocate(block, block_bytes, 16);
    return held;
  };
  constexpr std::size_t mebibyte = 1 << 20;
  fill_and_free(65'536, 6 * mebibyte);
  const std::size_t requests = upstream.requests();
  fill_and_free(65'000, 5 * mebibyte);
  EXPECT_EQ(upstream.requests(), requests);
  // Idle blocks make way for another size.
  for (const std::size_t block_bytes : {16'384, 131'072, 32'768, 512})
    EXPECT_LT(fill_and_free(block_bytes, 6 * mebibyte), 11 * mebibyte);
  fill_and_free(262'144, 40 * mebibyte);
  EXPECT_LT(upstream.bytes_out(), 22 * mebibyte);
  allocator.trim();
  EXPECT_LT(upstream.bytes_out(), page_bytes);
  EXPECT_EQ(leak_report(allocator), "");
}

TEST(SizeClassAllocator, ReusesMediumBlocksWithinBounds) {
  expect_medium_blocks_to_be_reused_within_bounds<SizeClassAllocator>();
  expect_medium_blocks_to_be_reused_within_bounds<ConcurrentSizeClassAllocator>();
}

TEST(TunedSizeClassAllocator, PassesOnAllThatIsBeyondItsTable) {
  TunedSizeClassAllocator allocator;
  for (const std::size_t bytes : {273, 2000})
    allocator.deallocate(allocator.allocate(bytes, 8), bytes, 8);
  EXPECT_EQ(allocator.stats().passed_upstream, 2U);
}

TEST(SizeClassAllocator, HoldsAtMost1Point15TimesTheLiveBytesOfAMillionObjects) {
  SizeClassAllocator allocator;
  Random random(8);
  std::size_t live_bytes = 0;
  for (int i = 0; i < 1'000'000; ++i) {
    const std::size_t bytes = 8 + random.below(121);
    allocator.allocate(bytes, 8);
    live_bytes += bytes;
  }
  EXPECT_GE(allocator.stats().reserved_bytes, live_bytes);
  EXPECT_LE(allocator.stats().reserved_bytes, live_bytes * 115 / 100);
}

std::size_t tuned_block_bytes(std::size_t bytes, std::size_t alignment) {
  TunedSizeClassAllocator allocator;
  allocator.allocate(bytes, alignment);
  return allocator.stats().live_bytes;
}

TEST(TunedSizeClassAllocator, RoundsUpToTheArticlesTable) {
  std::size_t previous = 0;
  for (const std::size_t size :
       {8, 16, 24, 32, 48, 64, 80, 96, 116, 128, 136, 156, 192, 224, 256, 272}) {
    EXPECT_EQ(tuned_block_bytes(previous + 1, 4), size);
    EXPECT_EQ(tuned_block_bytes(size, 4), size);
    previous = size;
  }
}

TEST(TunedSizeClassAllocator, Uses116And156AtFourByteAlignmentOnly) {
  EXPECT_EQ(tuned_block_bytes(116, 8), 128U);
  EXPECT_EQ(tuned_block_bytes(156, 8), 192U);
  EXPECT_EQ(tuned_block_bytes(136, 16), 192U);
}

TEST(SizeClassTable, RejectsBadTables) {
  using Sizes = std::vector<std::uint16_t>;
  Sizes too_many;
  for (std::uint16_t size = 8; too_many.size() <= SizeClassTable::max_classes; size += 8) {
    too_many.push_back(size);
  }
  for (const Sizes& sizes :
       {Sizes{4}, Sizes{10}, Sizes{16, 16}, Sizes{32, 16}, Sizes{1028}, too_many}) {
    EXPECT_THROW(SizeClassTable{sizes}, std::invalid_argument);
  }
}

}  // namespace
}  // namespace particlebench::test
