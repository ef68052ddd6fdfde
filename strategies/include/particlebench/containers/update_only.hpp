// A reference, not a container: the fastest kernel pass that we know, over particles that are never
// removed. The distance to it is what memory management costs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/simd/pass.hpp"
#include "particlebench/detail/soa_pages.hpp"

namespace particlebench {

template <class P>
class UpdateOnly {
 public:
  using value_type = P;

  void add(const P& particle) { pages_.append(particle); }

  void clear() { pages_.clear(); }

  // Returns whether the kernel found any particle dead: that test is part of a kernel's work.
  template <class Pass = detail::SimdPass>
  PARTICLEBENCH_FLATTEN bool update(auto kernel) {
    std::uint64_t dead = 0;
    detail::DrawNothing write;
    pages_.for_each_page(
        [&](auto page, detail::PageState& /*state*/, auto count)
            PARTICLEBENCH_INLINE_LAMBDA { dead |= Pass::run(page, count, 0, kernel, write); });
    return dead != 0;
  }

  // Draws every particle, dead or not.
  template <class Pass = detail::SimdPass>
  PARTICLEBENCH_FLATTEN std::size_t update_and_draw(auto kernel, auto draw, auto&& vertices) {
    auto write = detail::writer_for(draw, vertices);
    auto spare_all = sparing(kernel);
    pages_.for_each_page(
        [&](auto page, detail::PageState& /*state*/, auto count)
            PARTICLEBENCH_INLINE_LAMBDA { Pass::run(page, count, 0, spare_all, write); });
    return write.written();
  }

  std::size_t size() const { return pages_.used(); }

  void for_each(auto visit) const { pages_.for_each_live(visit); }

 private:
  template <class Kernel>
  static auto sparing(Kernel kernel) {
    if constexpr (detail::NamesItsTypes<Kernel>) {
      return [kernel](P& p) { return kernel(p), true; };
    } else {
      return [kernel](auto& p) { return kernel(p), true; };
    }
  }

  detail::SoaPages<P> pages_;
};

}  // namespace particlebench
