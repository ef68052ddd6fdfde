#include "workload/size_profile.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "workload/random.hpp"

namespace particlebench::bench {
namespace {

constexpr std::size_t steps = 12;

SizeProfile random_profile(Random& random) {
  SizeProfile profile{.peaks = std::vector<SizeCounts>(1 + random.below(3))};
  for (std::size_t step = 1; step <= steps; ++step) {
    if (step != steps && random.below(3) == 0) continue;
    profile.small_sizes.push_back(static_cast<std::uint16_t>(step * size_step));
    for (SizeCounts& peak : profile.peaks) peak[step] = random.below(1U << random.below(16));
  }
  return profile;
}

// Tries every table, those with sizes that never occur too.
std::uint64_t fewest_pages(const SizeProfile& profile, int most_classes) {
  std::uint64_t fewest = std::numeric_limits<std::uint64_t>::max();
  for (unsigned chosen = 1U << (steps - 1); chosen < 1U << steps; ++chosen) {
    if (std::popcount(chosen) > most_classes) continue;
    std::vector<std::uint16_t> classes;
    for (std::size_t bit = 0; bit < steps; ++bit) {
      if ((chosen >> bit & 1) != 0)
        classes.push_back(static_cast<std::uint16_t>((bit + 1) * size_step));
    }
    fewest = std::min(fewest, pages_needed(profile, classes));
  }
  return fewest;
}

TEST(BestSizeClasses, MatchesBruteForce) {
  Random random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const SizeProfile profile = random_profile(random);
    const std::size_t most = 1 + random.below(8);
    const std::vector<std::uint16_t> best = best_size_classes(profile, most);
    EXPECT_LE(best.size(), most);
    EXPECT_EQ(best.back(), steps * size_step);
    EXPECT_EQ(pages_needed(profile, best), fewest_pages(profile, static_cast<int>(most)));
  }
}

TEST(BestSizeClasses, ARareSizeGetsNoPageOfItsOwn) {
  SizeProfile profile{.peaks = std::vector<SizeCounts>(1), .small_sizes = {24, 208, 256}};
  profile.peaks[0][3] = 100000;
  profile.peaks[0][26] = 1;
  profile.peaks[0][32] = 10;
  EXPECT_EQ(best_size_classes(profile, 16), (std::vector<std::uint16_t>{24, 256}));
}

}  // namespace
}  // namespace particlebench::bench
