// The bookkeeping that SoaSimd and SoaScalar share. A pass only notes the dead, with no branch.
// The next frame's newborns go straight into those holes, and the last particle fills the
// holes that are left, so a steady effect moves almost nothing.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "particlebench/concepts.hpp"
#include "particlebench/detail/soa_pages.hpp"

namespace particlebench::detail {

// Pass::run(page, count, kernel) updates a page's first `count` slots and returns the dead's bits.
template <class P, class Pass>
class UnorderedSoa {
 public:
  using value_type = P;
  static constexpr Traits traits{};

  bool spawn(const P& particle) {
    if (holes_ == 0) {
      pages_.append(particle);
    } else {
      pages_.store(take_last_hole(), particle);
    }
    return true;
  }

  [[gnu::flatten]] void update(auto kernel) {
    if (holes_ > spare_holes) {
      while (holes_ > spare_holes / 2) close_last_hole();
    }
    std::uint32_t index = 0;
    std::uint32_t last_holed = 0;
    std::size_t holes = 0;
    pages_.for_each_page([&](auto page, PageState& state, auto count) {
      const std::uint64_t dead = state.dead | Pass::run(page, count, kernel);
      state.dead = dead;
      state.link = last_holed;
      last_holed = pick(dead != 0, index, last_holed);
      holes += static_cast<std::size_t>(std::popcount(dead));
      ++index;
    });
    last_holed_ = last_holed;
    holes_ = holes;
  }

  std::size_t size() const { return pages_.used() - holes_; }

  // The visitor sees a copy that is put together from the columns.
  void for_each(auto visit) const { pages_.for_each_live(visit); }

 private:
  // A few holes cost a SIMD pass less than the mispredicted branches that would close them.
  static constexpr std::size_t spare_holes = Pass::may_compute_holes ? block_slots : 0;

  // GCC turns ?: into a branch here, and deaths are random.
  static std::uint32_t pick(bool condition, std::uint32_t yes, std::uint32_t no) {
    return no ^ ((yes ^ no) & (0U - static_cast<std::uint32_t>(condition)));
  }

  std::size_t take_last_hole() {
    const std::size_t index = last_holed_;
    PageState& page = pages_.state(index);
    const auto slot = static_cast<std::size_t>(63 - std::countl_zero(page.dead));
    const std::uint32_t earlier = page.link;
    page.dead ^= std::uint64_t{1} << slot;
    last_holed_ = pick(page.dead != 0, last_holed_, earlier);
    --holes_;
    return index * page_slots + slot;
  }

  // Holes close from the top down, so the last slot is either live or the hole itself.
  void close_last_hole() {
    const std::size_t last = pages_.used() - 1;
    pages_.store(take_last_hole(), pages_.load(last));
    pages_.truncate(last);
  }

  SoaPages<P> pages_;
  std::size_t holes_ = 0;
  std::uint32_t last_holed_ = 0;  // the last page with a hole; each links to the one before
};

}  // namespace particlebench::detail
