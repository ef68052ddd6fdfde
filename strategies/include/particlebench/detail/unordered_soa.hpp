// The bookkeeping that SoaSimd, SoaScalar and SoaPool share. A pass only notes the dead, with no
// branch. The next frame's newborns go straight into those holes, and the last particle fills the
// holes that are left, so a steady effect moves almost nothing.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <type_traits>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/soa_base.hpp"
#include "particlebench/detail/soa_pages.hpp"

namespace particlebench {

template <class P>
class SoaParallel;

namespace detail {

// Kind gives the Pass, and how many `spare_holes` it can afford to leave open.
template <class P, class Kind>
class UnorderedSoa : public SoaBase<UnorderedSoa<P, Kind>, P, Kind> {
 public:
  static constexpr Traits traits{};

  UnorderedSoa() = default;
  explicit UnorderedSoa(std::pmr::memory_resource* memory) : pages_(memory) {}

  bool spawn(const P& particle) {
    place(particle);
    return true;
  }

  std::size_t size() const { return pages_.used() - holes_; }

  // The visitor sees a copy that is put together from the columns.
  void for_each(auto visit) const { pages_.for_each_live(visit); }

  void reserve(std::size_t particles) { pages_.reserve(particles); }

  void clear() {
    pages_.clear();
    holes_ = 0;
  }

 protected:
  using Pages = SoaPages<P, Kind::has_owners>;

  Pages& pages() { return pages_; }
  const Pages& pages() const { return pages_; }

  // Returns its slot.
  PARTICLEBENCH_INLINE std::size_t place(const P& particle) {
    if (holes_ == 0) return pages_.append(particle);
    const std::size_t slot = take_last_hole();
    pages_.store(slot, particle);
    return slot;
  }

  // Runs the pass, and calls on_deaths(page, their bits) for each page.
  template <class Pass>
  PARTICLEBENCH_INLINE auto sweep(auto& kernel, auto write, auto on_deaths) {
    // A hole costs a draw more, since its pack cannot be written whole.
    const std::size_t spare =
        std::is_empty_v<decltype(write)> ? std::min(Kind::spare_holes, pages_.used() / 4) : 0;
    if (holes_ > spare) close_holes_until(spare / 2);
    mark_dead([&](auto page, auto count, std::uint64_t holes) PARTICLEBENCH_INLINE_LAMBDA {
      const std::uint64_t died =
          Pass::run(page, count, Kind::spare_holes == 0 ? 0 : holes, kernel, write);
      on_deaths(page, died);
      return died;
    });
    return write;
  }

  // find(page, used slots, holes) gives the bits of the slots that become holes.
  PARTICLEBENCH_INLINE void mark_dead(auto find) {
    std::uint32_t index = 0;
    std::uint32_t last_holed = 0;
    std::size_t holes = 0;
    pages_.for_each_page([&](auto page, PageState& state, auto count) PARTICLEBENCH_INLINE_LAMBDA {
      const std::uint64_t old_holes = state.dead;
      const std::uint64_t dead = old_holes | find(page, count, old_holes);
      state.dead = dead;
      state.link = last_holed;
      last_holed = pick(dead != 0, index, last_holed);
      holes += static_cast<std::size_t>(std::popcount(dead));
      ++index;
    });
    last_holed_ = last_holed;
    holes_ = holes;
  }

 private:
  friend SoaBase<UnorderedSoa, P, Kind>;
  friend SoaParallel<P>;

  template <class Pass, class Report>
  PARTICLEBENCH_FLATTEN auto advance(auto kernel, auto write, Report& report) {
    return sweep<Pass>(kernel, write,
                       [&]([[maybe_unused]] auto page, [[maybe_unused]] std::uint64_t died)
                           PARTICLEBENCH_INLINE_LAMBDA {
                             if constexpr (!std::is_same_v<Report, IgnoreDeaths>)
                               page.for_each(died, report);
                           });
  }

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
  void close_holes_until(std::size_t left) {
    while (holes_ > left) {
      const std::size_t last = pages_.used() - 1;
      pages_.copy(last, take_last_hole());
      pages_.truncate(last);
    }
  }

  Pages pages_;
  Count holes_;
  std::uint32_t last_holed_ = 0;  // the last page with a hole; each links to the one before
};

}  // namespace detail
}  // namespace particlebench
