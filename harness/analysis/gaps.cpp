#include "analysis/gaps.hpp"

#include <algorithm>

namespace particlebench::bench {

Gap judge_gap(const Ratio& ratio, double chance) {
  constexpr double tie_margin = 1.02;
  const std::optional<double> margin = ratio.margin(chance);
  if (!margin) return Gap::unresolved;
  const double gap = std::max(ratio.value, 1 / ratio.value);
  if (gap * *margin <= tie_margin) return Gap::tied;
  return gap > std::max(*margin, tie_margin) ? Gap::clear : Gap::unresolved;
}

std::vector<Gap> judge_gaps(const std::vector<Ratio>& ratios) {
  std::vector<Gap> gaps(ratios.size(), Gap::unresolved);
  // Each gap that is decided leaves its share of the 5% to the others.
  for (std::size_t open = gaps.size(), before = 0; open != before && open != 0;) {
    before = open;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      if (gaps[i] != Gap::unresolved) continue;
      gaps[i] = judge_gap(ratios[i], 0.05 / static_cast<double>(before));
      open -= gaps[i] != Gap::unresolved ? 1 : 0;
    }
  }
  return gaps;
}

}  // namespace particlebench::bench
