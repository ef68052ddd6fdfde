#include "particlebench/allocators/frame_arena.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <vector>

#include "allocators/checking_upstream.hpp"
#include "particlebench/allocators/memory_resource.hpp"
#include "random.hpp"

namespace particlebench::test {
namespace {

char* filled(FrameArena& arena, std::size_t bytes, char letter) {
  return static_cast<char*>(std::memset(arena.allocate(bytes, 8), letter, bytes));
}

TEST(FrameArena, GrowsOnceAndThenReusesItsMemory) {
  CheckingUpstream upstream;
  FrameArena arena(256, &upstream);
  MemoryResource resource(arena);
  std::size_t requests = 0;
  for (int frame = 0; frame < 5; ++frame, arena.reset()) {
    std::pmr::vector<int> numbers(&resource);
    for (int i = 0; i < 5000; ++i) numbers.push_back(i);
    if (frame == 0) requests = upstream.requests();
  }
  EXPECT_EQ(upstream.requests(), requests);
  EXPECT_EQ(leak_report(arena), "");
  EXPECT_GE(arena.stats().peak_bytes, 5000 * sizeof(int));
  arena.trim();
  EXPECT_EQ(upstream.bytes_out(), 0U);
}

TEST(FrameArena, HoldsAtMostTwiceItsLargestFrame) {
  constexpr std::size_t first_chunk = 1024;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    FrameArena arena(first_chunk);
    for (std::uint64_t frame = 0; frame < 30; ++frame, arena.reset()) {
      // A few blocks of any size, which grow by 1% a frame.
      for (std::uint64_t block = 0; block <= (seed + frame / 10) % 5; ++block) {
        const std::uint64_t bits = mix(seed * 8 + block + frame % 2 * (seed % 3));
        arena.allocate((std::size_t{8} << bits % 14) * (100 + frame) / 100, 8);
      }
      const std::size_t bookkeeping = 1024;
      ASSERT_LE(arena.stats().reserved_bytes,
                2 * arena.stats().peak_bytes + first_chunk + bookkeeping)
          << "seed " << seed << ", frame " << frame;
    }
  }
}

TEST(FrameArena, NestedScopesTakeBackOnlyTheirOwnBlocks) {
  FrameArena arena(256);
  const char* const outer = filled(arena, 40, 'a');
  const char* first_inner = nullptr;
  {
    const FrameArena::Scope scope(arena);
    first_inner = filled(arena, 40, 'b');
    {
      const FrameArena::Scope nested(arena);
      filled(arena, 5000, 'c');
    }
    arena.trim();
    filled(arena, 100, 'd');
    EXPECT_EQ(first_inner[39], 'b');
    EXPECT_EQ(arena.stats().live_blocks, 3U);
  }
  EXPECT_EQ(filled(arena, 40, 'e'), first_inner);
  EXPECT_EQ(outer[39], 'a');
  EXPECT_EQ(arena.stats().live_blocks, 2U);
}

TEST(FrameArena, AMarkerFromAnEarlierFrameStopsTheProgram) {
  FrameArena arena;
  const FrameArena::Marker marker = arena.mark();
  arena.reset();
  EXPECT_DEATH(arena.rewind(marker), "already gone back past");
}

#ifdef PARTICLEBENCH_ASAN
TEST(FrameArena, PoisonsPastABlocksEndAndWhatARewindTakesBack) {
  FrameArena arena;
  const char* const kept = filled(arena, 16, 'a');
  const FrameArena::Marker marker = arena.mark();
  const char* const taken = filled(arena, 16, 'b');
  EXPECT_TRUE(__asan_address_is_poisoned(kept + 16));
  arena.rewind(marker);
  EXPECT_TRUE(__asan_address_is_poisoned(taken));
  EXPECT_FALSE(__asan_address_is_poisoned(kept + 15));
}
#endif

TEST(FrameArena, TakesOnlyWhatItNeedsWhenTheBudgetIsTight) {
  CheckingUpstream upstream;
  upstream.set_budget(3 << 20);
  FrameArena arena(2 << 20, &upstream);
  for (int block = 0; block < 11; ++block) EXPECT_NE(arena.allocate(250000, 8), nullptr);
}

}  // namespace
}  // namespace particlebench::test
