// What paired comparisons show about the gaps between strategies.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/ratio.hpp"

namespace particlebench::bench {

enum class Gap : std::uint8_t {
  tied,        // shown to be within 2%
  unresolved,  // neither of the others could be shown
  clear,       // shown to be real, and estimated at over 2%
};

Gap judge_gap(const Ratio& ratio, double chance = 0.05);

// Several comparisons with one leader, at 95% for all of them together (Holm's method).
std::vector<Gap> judge_gaps(const std::vector<Ratio>& ratios);

}  // namespace particlebench::bench
