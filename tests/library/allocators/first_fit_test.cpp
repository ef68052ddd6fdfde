#include "particlebench/allocators/first_fit.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

#include "allocators/checking_upstream.hpp"
#include "particlebench/allocators/memory_resource.hpp"
#include "particlebench/allocators/standard_allocator.hpp"

namespace particlebench::test {
namespace {

struct Counted {
  explicit Counted(int initial = 7) : value(initial) {
    if (alive == most_alive) throw std::runtime_error("too many");
    ++alive;
  }
  ~Counted() { --alive; }

  static constexpr int most_alive = 10;
  static inline int alive = 0;
  int value;
};

template <class Manager>
class FirstFitTest : public testing::Test {
 protected:
  char* allocate(std::size_t bytes) { return static_cast<char*>(manager.allocate(bytes, 8)); }

  CheckingUpstream upstream;
  Manager manager{256, 1024, &upstream};
};

using Managers = testing::Types<FirstFit, FirstFitErase>;
TYPED_TEST_SUITE(FirstFitTest, Managers);

TYPED_TEST(FirstFitTest, UsesFreshSpaceFirstAndThenTheFirstFreedBlockThatFits) {
  char* const small = this->allocate(32);
  char* const large = this->allocate(96);
  char* const exact = this->allocate(64);
  for (char* const block : {small, large, exact}) this->manager.deallocate(block);
  EXPECT_EQ(this->allocate(64), exact + 64);
  EXPECT_EQ(this->allocate(64), large);
  EXPECT_EQ(this->allocate(8), small);
  EXPECT_EQ(this->allocate(8), exact);
  EXPECT_EQ(this->manager.capacity(), 256U);
}

TYPED_TEST(FirstFitTest, DoublesUpToItsLimitAndThenGivesNull) {
  char* last = nullptr;
  for (const std::size_t capacity : {256, 512, 1024, 1024}) {
    last = this->allocate(256);
    ASSERT_NE(last, nullptr);
    EXPECT_EQ(this->manager.capacity(), capacity);
  }
  EXPECT_EQ(this->allocate(1), nullptr);
  EXPECT_EQ(this->manager.template create<Counted>(), nullptr);
  EXPECT_TRUE(this->manager.template create_array<Counted>(2).empty());
  EXPECT_THROW((void)MemoryResource<TypeParam>(this->manager).allocate(1), std::bad_alloc);
  EXPECT_THROW((void)(StandardAllocator<int, TypeParam>(this->manager).allocate(1)),
               std::bad_alloc);
  this->manager.deallocate(last);
  EXPECT_EQ(this->allocate(1), last);
}

TYPED_TEST(FirstFitTest, CreatesAndDestroysObjectsAndArrays) {
  Counted* const object = this->manager.template create<Counted>(42);
  const std::span<Counted> array = this->manager.template create_array<Counted>(5);
  EXPECT_EQ(object->value, 42);
  ASSERT_EQ(array.size(), 5U);
  EXPECT_EQ(array.back().value, 7);
  EXPECT_EQ(Counted::alive, 6);
  this->manager.destroy_array(array);
  this->manager.destroy(object);
  this->manager.destroy(static_cast<Counted*>(nullptr));
  EXPECT_EQ(Counted::alive, 0);
  EXPECT_EQ(leak_report(this->manager), "");
}

TYPED_TEST(FirstFitTest, AThrowingConstructorLeaksNothing) {
  EXPECT_THROW((void)this->manager.template create_array<Counted>(Counted::most_alive + 1),
               std::runtime_error);
  const auto all = this->manager.template create_array<Counted>(Counted::most_alive);
  EXPECT_THROW((void)this->manager.template create<Counted>(), std::runtime_error);
  this->manager.destroy_array(all);
  EXPECT_EQ(Counted::alive, 0);
  EXPECT_EQ(leak_report(this->manager), "");
}

TYPED_TEST(FirstFitTest, ListsLeaksAndIgnoresWhatIsNotALiveBlock) {
  char* const freed = this->allocate(16);
  char* const leaked = this->allocate(40);
  for (char* const address : {freed, freed, leaked + 8}) this->manager.deallocate(address);
  int leaks = 0;
  this->manager.for_each_leak([&](void* address, std::size_t bytes) {
    EXPECT_EQ(address, static_cast<void*>(leaked));
    EXPECT_EQ(bytes, 40U);
    ++leaks;
  });
  EXPECT_EQ(leaks, 1);
  EXPECT_EQ(leak_report(this->manager), "leaked 40 bytes in 1 block");
}

TYPED_TEST(FirstFitTest, ReleaseAllReturnsEverythingAndStartsAgain) {
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < 6; ++i) ASSERT_NE(this->allocate(128), nullptr);
    this->manager.deallocate(this->allocate(128));
    this->manager.release_all();
    EXPECT_EQ(this->upstream.bytes_out(), 0U);
    EXPECT_EQ(this->manager.capacity(), 0U);
    EXPECT_EQ(leak_report(this->manager), "");
  }
}

TEST(FirstFit, DestroysThroughAnyBaseClass) {
  struct First {
    virtual ~First() = default;
  };
  struct Second {
    virtual ~Second() = default;
  };
  struct Both : First, Second {};
  FirstFit allocator(4096);
  allocator.destroy<First>(allocator.create<Both>());
  allocator.destroy<const Second>(allocator.create<Both>());
  EXPECT_EQ(leak_report(allocator), "");
}

}  // namespace
}  // namespace particlebench::test
