// A SIMD structure of arrays in spawn order. The dead stay in place behind a mask until enough have
// gathered, and then one pass closes the gaps. Needs Highway.
// Costs: dead slots are still computed, and the frame that compacts is several times slower.
// Keeps: order.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "particlebench/concepts.hpp"
#include "particlebench/detail/simd_compact.hpp"
#include "particlebench/detail/simd_pass.hpp"
#include "particlebench/detail/soa_pages.hpp"

namespace particlebench {

template <class P>
class SoaOrdered {
 public:
  using value_type = P;
  static constexpr Traits traits{.keeps_order = true};

  bool spawn(const P& particle) {
    pages_.append(particle);
    return true;
  }

  [[gnu::flatten]] void update(auto kernel) {
    std::size_t dead = 0;
    pages_.for_each_page([&](auto page, detail::PageState& state, auto count) {
      state.dead |= detail::SimdPass::run(page, count, kernel);
      dead += static_cast<std::size_t>(std::popcount(state.dead));
    });
    dead_ = dead;
    if (dead >= detail::block_slots && dead * slots_per_dead > pages_.used()) {
      detail::compact_in_order(pages_);
      dead_ = 0;
    }
  }

  std::size_t size() const { return pages_.used() - dead_; }

  // The visitor sees a copy that is put together from the columns.
  void for_each(auto visit) const { pages_.for_each_live(visit); }

 private:
  // Compacting sooner costs more in moves than it saves in dead lanes.
  static constexpr std::size_t slots_per_dead = 4;

  detail::SoaPages<P> pages_;
  std::size_t dead_ = 0;
};

}  // namespace particlebench
