// A SIMD structure of arrays in spawn order. The dead stay in place behind a mask until enough have
// gathered, and then one pass closes the gaps.
// Costs: dead slots are still computed, and the frame that compacts is several times slower.
// Keeps: order.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <type_traits>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/simd/compact.hpp"
#include "particlebench/detail/simd/pass.hpp"
#include "particlebench/detail/soa_base.hpp"
#include "particlebench/detail/soa_pages.hpp"

namespace particlebench {

template <class P>
class SoaOrdered : public detail::SoaBase<SoaOrdered<P>, P, detail::InSimd> {
 public:
  static constexpr Traits traits{.keeps_order = true};

  SoaOrdered() = default;
  explicit SoaOrdered(std::pmr::memory_resource* memory) : pages_(memory) {}

  bool spawn(const P& particle) {
    pages_.append(particle);
    return true;
  }

  std::size_t size() const { return pages_.used() - dead_; }

  // The visitor sees a copy that is put together from the columns.
  void for_each(auto visit) const { pages_.for_each_live(visit); }

  // With room for the dead that may gather beside them.
  void reserve(std::size_t particles) {
    const std::size_t dead = particles / (slots_per_dead - 1) + detail::block_slots;
    if (particles != 0) pages_.reserve(std::max(particles, particles + dead));
  }

  void clear() {
    pages_.clear();
    dead_ = 0;
  }

 private:
  friend detail::SoaBase<SoaOrdered, P, detail::InSimd>;

  // Compacting sooner costs more in moves than it saves in dead lanes.
  static constexpr std::size_t slots_per_dead = 4;

  template <class Pass, class Report>
  PARTICLEBENCH_FLATTEN auto advance(auto kernel, auto write, Report& report) {
    std::size_t dead = 0;
    pages_.for_each_page(
        [&](auto page, detail::PageState& state, auto count) PARTICLEBENCH_INLINE_LAMBDA {
          const std::uint64_t died = Pass::run(page, count, state.dead, kernel, write);
          if constexpr (!std::is_same_v<Report, detail::IgnoreDeaths>) page.for_each(died, report);
          state.dead |= died;
          dead += static_cast<std::size_t>(std::popcount(state.dead));
        });
    dead_ = dead;
    if (dead >= detail::block_slots && dead * slots_per_dead > pages_.used()) {
      detail::compact_in_order(pages_);
      dead_ = 0;
    }
    return write;
  }

  detail::SoaPages<P> pages_;
  detail::Count dead_;
};

}  // namespace particlebench
