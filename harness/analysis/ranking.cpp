#include "analysis/ranking.hpp"

#include <algorithm>

namespace particlebench::bench {
namespace {

// Those that are left out count as clear.
std::vector<Gap> gaps_to(std::size_t leader, const std::vector<Contender>& contenders,
                         double quiet_limit, auto takes_part) {
  std::vector<std::size_t> others;
  std::vector<Ratio> ratios;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    if (i == leader || !takes_part(i)) continue;
    others.push_back(i);
    ratios.push_back(
        estimate_ratio(pair_up(*contenders[i].outcome, *contenders[leader].outcome), quiet_limit));
  }
  const std::vector<Gap> judged = judge_gaps(ratios);
  std::vector<Gap> gaps(contenders.size(), Gap::clear);
  for (std::size_t i = 0; i < others.size(); ++i) {
    // The order comes from other rounds than these, and may disagree with them.
    const bool contradicts = judged[i] == Gap::clear && ratios[i].value < 1;
    gaps[others[i]] = contradicts ? Gap::unresolved : judged[i];
  }
  return gaps;
}

}  // namespace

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

std::vector<Place> rank(const std::vector<Contender>& contenders, double quiet_limit) {
  std::vector<Place> places(contenders.size());
  std::uint64_t placed = 0;
  for (std::size_t leader = 0; leader < places.size(); ++leader) {
    if (places[leader].rank != 0) continue;
    const std::vector<Gap> gaps = gaps_to(leader, contenders, quiet_limit,
                                          [&](std::size_t i) { return places[i].rank == 0; });
    const std::uint64_t shared = placed + 1;
    for (std::size_t i = leader; i < places.size(); ++i) {
      if (i != leader && gaps[i] == Gap::clear) continue;
      if (places[i].best_rank == 0) places[i].best_rank = shared;
      if (gaps[i] == Gap::unresolved) continue;
      places[i].rank = shared;
      ++placed;
    }
  }
  return places;
}

Contest choose_winner(const std::vector<Contender>& contenders, double quiet_limit) {
  const auto fastest = std::ranges::find(contenders, true, &Contender::qualifies);
  if (fastest == contenders.end()) return {.to_winner = std::vector(contenders.size(), Gap::clear)};
  auto winner = fastest;
  for (auto rival = fastest; rival != contenders.end(); ++rival) {
    if (!rival->qualifies || rival->adoption_order >= winner->adoption_order) continue;
    const Ratio lag = estimate_ratio(pair_up(*rival->outcome, *fastest->outcome), quiet_limit);
    // A few rounds show nothing, which must not let the slowest win.
    const double doubt = std::min(lag.margin().value_or(1), worthwhile_lead);
    if (lag.value <= worthwhile_lead * doubt) winner = rival;
  }
  const auto index = static_cast<std::size_t>(winner - contenders.begin());
  return {index, gaps_to(index, contenders, quiet_limit,
                         [&](std::size_t i) { return contenders[i].qualifies; })};
}

}  // namespace particlebench::bench
