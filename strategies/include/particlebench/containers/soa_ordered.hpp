// A SIMD structure of arrays in spawn order. The dead stay in place behind a mask until enough have
// gathered, and then one pass closes the gaps. Needs Highway's headers.
// Costs: dead slots are still computed, and the frame that compacts is several times slower.
// Keeps: order.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "particlebench/concepts.hpp"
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
    pages_.for_each_page([&](detail::SoaPage<P>& page, auto count) {
      page.dead |= detail::SimdPass::run(page, count, kernel);
      dead += static_cast<std::size_t>(std::popcount(page.dead));
    });
    dead_ = dead;
    if (dead * slots_per_dead > pages_.used()) compact();
  }

  std::size_t size() const { return pages_.used() - dead_; }

  // The visitor sees a copy that is put together from the columns.
  void for_each(auto visit) const { pages_.for_each_live(visit); }

 private:
  // Compacting sooner costs more in moves than it saves in dead lanes.
  static constexpr std::size_t slots_per_dead = 4;

  [[gnu::noinline, gnu::flatten]] void compact() {
    std::size_t kept = 0;
    pages_.for_each_live([&](const P& particle) { pages_.store(kept++, particle); });
    pages_.for_each_page([](detail::SoaPage<P>& page, auto /*count*/) { page.dead = 0; });
    pages_.truncate(kept);
    dead_ = 0;
  }

  detail::SoaPages<P> pages_;
  std::size_t dead_ = 0;
};

}  // namespace particlebench
