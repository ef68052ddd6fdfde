#include "particlebench/allocators/bin_allocator.hpp"

#include <gtest/gtest.h>

#include <list>
#include <map>
#include <numeric>
#include <stdexcept>
#include <unordered_map>

#include "allocators/checking_upstream.hpp"

namespace particlebench::test {
namespace {

using List = std::list<int, BinAllocator<int>>;
using PairAllocator = BinAllocator<std::pair<const int, int>>;

int sum(const List& list) { return std::accumulate(list.begin(), list.end(), 0); }

class BinAllocatorTest : public testing::Test {
 protected:
  BinAllocator<int> fresh(std::size_t bins = 8) { return BinAllocator<int>(bins, &upstream); }

  template <class Map>
  void expect_working_map() {
    Map map{PairAllocator(fresh())};
    for (int key = 0; key < 300; ++key) map[key] = 2 * key;
    for (int key = 0; key < 300; key += 2) map.erase(key);
    Map other{PairAllocator(fresh())};
    other.swap(map);
    map[1] = 1;
    ASSERT_EQ(other.size(), 150U);
    for (int key = 1; key < 300; key += 2) EXPECT_EQ(other.at(key), 2 * key);
    EXPECT_TRUE(upstream.contains(&other.at(299), sizeof(int)));
  }

  CheckingUpstream upstream;
};

TEST_F(BinAllocatorTest, ServesAMap) {
  expect_working_map<std::map<int, int, std::less<>, PairAllocator>>();
}

TEST_F(BinAllocatorTest, ServesAnUnorderedMap) {
  expect_working_map<
      std::unordered_map<int, int, std::hash<int>, std::equal_to<>, PairAllocator>>();
}

TEST_F(BinAllocatorTest, CopiesAndReboundCopiesAreEqualAndShareBins) {
  BinAllocator<int> original = fresh();
  const BinAllocator<double> rebound(original);
  BinAllocator<int> back(rebound);
  EXPECT_TRUE(rebound == original);
  EXPECT_TRUE(back == original);
  EXPECT_FALSE(fresh() == original);

  int* const block = original.allocate(1);
  back.deallocate(block, 1);
  EXPECT_EQ(original.allocate(1), block);
}

TEST_F(BinAllocatorTest, SplicedNodesOutliveTheirFirstList) {
  List to(3, 1, fresh());
  {
    List from(20, 2, to.get_allocator());
    to.splice(to.end(), from);
  }
  EXPECT_EQ(sum(to), 43);
}

TEST_F(BinAllocatorTest, SwappedListsTakeTheirPoolsAlong) {
  List kept(3, 1, fresh());
  {
    List gone(20, 2, fresh());
    kept.swap(gone);
  }
  kept.pop_back();
  kept.push_back(5);
  EXPECT_EQ(sum(kept), 43);
}

TEST_F(BinAllocatorTest, BothListsWorkAfterAMove) {
  List assigned(3, 1, fresh());
  const int* first = nullptr;
  {
    List source(20, 2, fresh());
    first = &source.front();
    List constructed(std::move(source));
    source.assign(4, 1);  // NOLINT(bugprone-use-after-move): that is the point
    EXPECT_EQ(sum(source), 4);
    assigned = std::move(constructed);
  }
  assigned.push_back(5);
  EXPECT_EQ(&assigned.front(), first);
  EXPECT_EQ(sum(assigned), 45);
}

TEST_F(BinAllocatorTest, SeveralElementsGoUpstreamAndComeStraightBack) {
  BinAllocator<int> allocator = fresh();
  int* const array = allocator.allocate(100);
  EXPECT_TRUE(upstream.contains(array, 100 * sizeof(int)));
  allocator.deallocate(array, 100);
  EXPECT_EQ(upstream.bytes_out(), 0U);
  EXPECT_THROW((void)allocator.allocate(CheckingUpstream::never / 4 + 2), std::bad_alloc);
}

TEST_F(BinAllocatorTest, AlignsOverAlignedTypesInEveryBasket) {
  struct alignas(128) Wide {
    char byte;
  };
  BinAllocator<Wide> allocator(fresh(3));
  for (int i = 0; i < 20; ++i) EXPECT_TRUE(is_aligned(allocator.allocate(1), alignof(Wide)));
}

TEST_F(BinAllocatorTest, AThrowingConstructorLosesNoBin) {
  struct Fragile {
    explicit Fragile(bool fails) {
      if (fails) throw std::runtime_error("fragile");
    }
  };
  std::list<Fragile, BinAllocator<Fragile>> list{BinAllocator<Fragile>(fresh(2))};
  list.emplace_back(false);
  const std::size_t requests = upstream.requests();
  for (int i = 0; i < 5; ++i) EXPECT_THROW(list.emplace_back(true), std::runtime_error);
  list.emplace_back(false);
  EXPECT_EQ(list.size(), 2U);
  EXPECT_EQ(upstream.requests(), requests);
}

TEST_F(BinAllocatorTest, WorksWithBasketsOfZeroAndOne) {
  for (const std::size_t bins : {0, 1}) {
    List list(30, 1, fresh(bins));
    const std::size_t requests = upstream.requests();
    list.clear();
    list.resize(30, 2);
    EXPECT_EQ(sum(list), 60);
    EXPECT_EQ(upstream.requests(), requests);
  }
}

TEST(BinPool, OnlyTheCachedFormReusesTheLastFreedBinAtOnce) {
  const auto reuses = [](auto&& pool) {
    void* const first = pool.allocate();
    pool.deallocate(first);
    return pool.allocate() == first;
  };
  EXPECT_TRUE(reuses(BinPool<BinCache::last_freed>(16)));
  EXPECT_FALSE(reuses(BinPool<BinCache::none>(16)));
}

}  // namespace
}  // namespace particlebench::test
