#include "particlebench/bench/value_hash.hpp"

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cstring>
#include <set>

namespace particlebench::bench {
namespace {

struct Hidden {
  explicit Hidden(float value) : x(value) {}
  float x;
};

struct Inner {
  std::uint8_t tag;
  double weight;
};

struct Outer {
  bool flag;
  Inner inner[2];
  const void* pointer;
  unsigned few : 3;
  std::array<float, 2> pair;
  std::uint16_t last;
};

// The bytes in which a changed bit changes the hash.
template <class T>
std::set<std::size_t> bytes_that_count(int bit) {
  const ValueHash<T> hash;
  detail::Blank<T> object;
  std::memset(object.bytes(), 0, sizeof(T));
  const std::uint64_t plain = hash(object.value);
  std::set<std::size_t> found;
  for (std::size_t at = 0; at < sizeof(T); ++at) {
    object.bytes()[at] = std::byte{1} << bit;
    if (hash(object.value) != plain) found.insert(at);
    object.bytes()[at] = std::byte{0};
  }
  return found;
}

TEST(ValueHash, CoversEveryFieldAndNoPaddingOrPointer) {
  std::set<std::size_t> fields{0, 8, 24, 48, 60, 61};
  for (const std::size_t first : {16, 32, 52}) {
    for (std::size_t at = first; at < first + 8; ++at) fields.insert(at);
  }
  EXPECT_EQ(bytes_that_count<Outer>(0), fields);
  EXPECT_FALSE(bytes_that_count<Outer>(3).contains(48));
}

#ifdef PARTICLEBENCH_CLEAR_PADDING
TEST(ValueHash, CoversAMemberWithNoDefaultConstructor) {
  struct Holder {
    std::uint8_t tag;
    Hidden hidden;
  };
  EXPECT_EQ(bytes_that_count<Holder>(0), (std::set<std::size_t>{0, 4, 5, 6, 7}));
}
#endif

TEST(ValueHash, TakesAllNaNsAsOneButNotIntegersThatLookLikeThem) {
  struct Both {
    float real;
    std::uint32_t whole;
  };
  const ValueHash<Both> hash;
  const auto nan = [](std::uint32_t bits) { return std::bit_cast<float>(bits); };
  EXPECT_EQ(hash({nan(0x7fc00000), 0}), hash({nan(0xffc00001), 0}));
  EXPECT_NE(hash({0, 0x7fc00000}), hash({0, 0xffc00001}));
}

}  // namespace
}  // namespace particlebench::bench
