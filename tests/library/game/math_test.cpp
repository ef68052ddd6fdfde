// The values themselves. That a pack gives the same ones is for the differential test.
#include "particlebench/math.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <vector>

namespace particlebench::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

TEST(Math, SineAndCosineAreAccurateAndBounded) {
  double worst = 0;
  for (int step = -300'000; step <= 300'000; ++step) {
    const float x = static_cast<float>(step) * 0.02F;
    worst = std::max({worst, std::abs(particlebench::sin(x) - std::sin(double{x})),
                      std::abs(particlebench::cos(x) - std::cos(double{x}))});
  }
  EXPECT_LT(worst, 2e-7);
  EXPECT_EQ(particlebench::sin(0.0F), 0.0F);
  EXPECT_EQ(particlebench::cos(0.0F), 1.0F);
  for (const float huge : {1e6F, -3e7F, 1e20F, infinity})
    EXPECT_LE(std::abs(particlebench::sin(huge)), 1.0F) << huge;
  EXPECT_TRUE(std::isnan(particlebench::cos(not_a_number)));
}

TEST(Math, ConversionsCutTowardsZeroAndSaturate) {
  EXPECT_EQ(to_int(-2.9F), -2);
  EXPECT_EQ(to_int(3e9F), INT32_MAX);
  EXPECT_EQ(to_int(-infinity), INT32_MIN);
  EXPECT_EQ(to_int(not_a_number), 0);
  EXPECT_EQ(to_uint(3e9F), 3'000'000'000U);
  EXPECT_EQ(to_uint(-1.0F), 0U);
  EXPECT_EQ(to_uint(infinity), UINT32_MAX);
  EXPECT_EQ(to_uint(not_a_number), 0U);
  EXPECT_EQ(to_uint(-1), UINT32_MAX);
}

TEST(Math, TheSimpleOnesAreTheStandardOnes) {
  EXPECT_EQ(particlebench::select(false, 1, 2.5F), 2.5F);
  EXPECT_EQ(particlebench::min(2, 1.5F), 1.5F);
  EXPECT_EQ(particlebench::max(2, 1.5F), 2.0F);
  EXPECT_EQ(particlebench::clamp(7, 1, 3), 3);
  EXPECT_EQ(particlebench::abs(-7), 7);
  EXPECT_EQ(particlebench::floor(-0.5F), -1.0F);
  EXPECT_EQ(particlebench::lerp(2.0F, 4.0F, 0.25F), 2.5F);
  EXPECT_EQ(particlebench::sqrt(9), 3.0F);
}

TEST(Curve, PassesThroughItsKeysAndIsLevelBeyondThem) {
  constexpr Curve curve{{0.25F, 2.0F}, {0.5F, 4.0F}, {0.5F, 10.0F}, {0.75F, 0.0F}};
  EXPECT_EQ(curve(-infinity), 2.0F);
  EXPECT_EQ(curve(0.375F), 3.0F);
  EXPECT_EQ(curve(0.5F), 10.0F);
  EXPECT_EQ(curve(0.625), 5.0F);
  EXPECT_EQ(curve(infinity), 0.0F);
  EXPECT_EQ((Curve{1.0F, 3.0F, 0.0F})(0.75F), 1.5F);
  EXPECT_EQ(Curve{6.0F}(0.75F), 6.0F);
}

TEST(Curve, RefusesKeysThatMakeNoCurve) {
  using Keys = std::vector<Curve::Key>;
  EXPECT_THROW(Curve(Keys{}), std::invalid_argument);
  EXPECT_THROW(Curve(Keys(9, {0, 0})), std::invalid_argument);
  EXPECT_THROW(Curve(Keys{{1, 0}, {0, 0}}), std::invalid_argument);
}

}  // namespace
}  // namespace particlebench::test
