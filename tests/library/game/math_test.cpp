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

TEST(Math, FarOutSineAndCosineAreWithinTheGapBetweenFloats) {
  for (int step = 0; step < 270'000; ++step) {
    const auto x = static_cast<float>(6000 * std::pow(1.00003, step));  // up to 2e7
    const float gap = std::nextafter(x, infinity) - x;
    ASSERT_NEAR(particlebench::sin(-x), std::sin(double{-x}), gap) << x;
    ASSERT_NEAR(particlebench::cos(x), std::cos(double{x}), gap) << x;
  }
}

// The largest error of ours(x) from `low` to `high`.
double worst_error(double low, double high, bool relative, auto ours, auto right) {
  constexpr int steps = 40'000;
  double worst = 0;
  for (int step = 0; step <= steps; ++step) {
    const auto x = static_cast<float>(low + (high - low) * step / steps);
    const double error = std::abs(ours(x) - right(double{x}));
    worst = std::max(
        worst,
        std::isnan(error) ? 1 : error / (relative && error != 0 ? std::abs(right(double{x})) : 1));
  }
  return worst;
}

TEST(Math, ExpLogPowAndAtan2KeepTheirStatedErrors) {
  namespace pb = particlebench;
  EXPECT_LT(worst_error(
                -87.3, 88.7, true, [](float x) { return pb::exp(x); },
                [](double x) { return std::exp(x); }),
            5e-7);
  for (const double most : {1e-39, 1e-3, 3.0, 1e4, 3e38})
    EXPECT_LT(worst_error(
                  most / 1e4, most, true, [](float x) { return pb::log(x); },
                  [](double x) { return std::log(x); }),
              5e-7)
        << most;
  for (const float base : {1e-3F, 0.7F, 1.4F, 1.42F, 2.0F, 900.0F}) {
    const double most = std::log(1e12) / std::abs(std::log(base));
    EXPECT_LT(worst_error(
                  -most, most, true, [=](float y) { return pb::pow(base, y); },
                  [=](double y) { return std::pow(double{base}, y); }),
              1e-5)
        << base;
  }
  for (const float x : {-1e30F, -3.0F, -1e-30F, 0.2F, 7e20F})
    EXPECT_LT(worst_error(
                  -9.0 * x, 9.0 * x, false, [=](float y) { return pb::atan2(y, x); },
                  [=](double y) { return std::atan2(y, double{x}); }),
              1e-6)
        << x;
}

TEST(Math, AtTheEdgesTheyDoAsTheStandardOnes) {
  namespace pb = particlebench;
  const auto alike = [](float ours, float right) {
    return std::isnan(right) ? std::isnan(ours) : ours == right || std::abs(ours - right) < 1e-5F;
  };
  const float edges[]{0.0F, 1.0F, -1.0F, 2.0F, -3.0F, 0.5F, infinity, not_a_number};
  for (const float x : edges) {
    EXPECT_TRUE(alike(pb::exp(x), std::exp(x)) && alike(pb::exp(-x), std::exp(-x)) &&
                alike(pb::log(x), std::log(x)))
        << x;
    for (const float y : edges) {
      EXPECT_TRUE(alike(pb::atan2(y, x), std::atan2(y, x)) &&
                  alike(pb::atan2(-y, -x), std::atan2(-y, -x)))
          << y << ' ' << x;
      EXPECT_TRUE(!std::isfinite(y) || alike(pb::pow(x, y), std::pow(x, y))) << x << ' ' << y;
    }
  }
}

TEST(Math, RandomIsEvenAndHashAvalanches) {
  constexpr std::uint32_t count = 1 << 15;
  // Of neighbouring seeds, so that it also shows whether one foretells the next.
  int cells[16][16]{};
  int flips[32][32]{};
  for (std::uint32_t seed = 0; seed < count; ++seed) {
    ASSERT_LT(particlebench::random(seed), 1.0F);
    ++cells[to_int(particlebench::random(2 * seed) * 16)]
           [to_int(particlebench::random(2 * seed + 1) * 16)];
    const std::uint32_t changed = hash(seed) ^ hash(seed ^ 1U << seed % 32);
    for (int bit = 0; bit < 32; ++bit)
      flips[seed % 32][bit] += static_cast<int>(changed >> bit & 1);
  }
  double chi_squared = 0;
  for (const auto& row : cells) {
    for (const int seen : row) chi_squared += (seen - 128.0) * (seen - 128.0) / 128;
  }
  EXPECT_NEAR(chi_squared, 255, 4 * 22.6);
  for (const auto& row : flips) {
    for (const int seen : row) EXPECT_NEAR(seen, 512, 5 * 16);
  }
  EXPECT_NE(hash(0U), 0U);
}

TEST(Math, LookupClampsItsIndex) {
  const std::vector table{10, 20, 30};
  EXPECT_EQ(lookup(table, 1.9F), 20);
  EXPECT_EQ(lookup(table, -4), 10);
  EXPECT_EQ(lookup(table, UINT32_MAX), 30);
  EXPECT_EQ(lookup(table, std::int64_t{1} << 40), 30);
  EXPECT_EQ(lookup(table, not_a_number), 10);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(lookup(std::vector<float>(), 0), "needs a table");
}

TEST(Baked, JoinsItsSamplesAndIsLevelBeyondThem) {
  const Baked<float> square(3, [](float t) { return 8 * t * t; });
  EXPECT_EQ(square(0.25F), 1.0F);
  EXPECT_EQ(square(0.75F), 5.0F);
  EXPECT_EQ(square(7), 8.0F);
  EXPECT_EQ(square(not_a_number), 0.0F);
  EXPECT_EQ(Baked<float>(1, [](float t) { return t + 4; })(0.5F), 4.0F);
  EXPECT_EQ(Baked<float>()(0.5F), 0.0F);
  EXPECT_EQ(Curve()(0.5F), 0.0F);
  EXPECT_THROW(Baked<float>(0, square), std::invalid_argument);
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
