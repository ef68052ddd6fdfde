// A reference, not a container: the fastest kernel pass that we know, over particles that are never
// removed. The distance to it is what memory management costs.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <cstdint>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/soa/pages.hpp"
#include "particlebench/detail/soa/simd_pass.hpp"
#include "particlebench/fields.hpp"

namespace particlebench {

template <class P>
class UpdateOnly {
 public:
  using value_type = P;

  void add(const P& particle) { pages_.append(particle); }

  void clear() { pages_.truncate(0); }

  // Returns whether the kernel found any particle dead: that test is part of a kernel's work.
  template <class Pass = detail::SimdPass>
  PARTICLEBENCH_FLATTEN bool update(auto kernel) {
    detail::DrawNothing write;
    return run<Pass>(kernel, write);
  }

  // Draws every particle, dead or not.
  template <class Pass = detail::SimdPass, class Kernel>
  PARTICLEBENCH_FLATTEN std::size_t update_and_draw(Kernel kernel, auto draw, auto&& vertices) {
    auto write = detail::writer_for(draw, vertices);
    run<Pass>(Sparing<Kernel>{kernel}, write);
    return write.written();
  }

  template <class Pass = detail::SimdPass>
  std::size_t draw(auto draw_one, auto&& vertices) const {
    auto write = detail::writer_for(draw_one, vertices);
    pages_.template draw<Pass>(write);
    return write.written();
  }

  std::size_t size() const { return pages_.used(); }

  void for_each(auto visit) const { pages_.for_each_live(visit); }

 private:
  template <class Kernel>
  struct Sparing {
    static constexpr detail::Policy policy = detail::policy_of<Kernel>;
    PARTICLEBENCH_INLINE bool operator()(auto& p) const {
      kernel(p);
      return true;
    }
    Kernel kernel;
  };

  template <class Pass, class Kernel, class Writer>
  PARTICLEBENCH_INLINE bool run(Kernel kernel, Writer& write) {
    std::uint64_t dead = 0;
    pages_.run().template for_each_page<P, Pass::template unrolls<P, Kernel, Writer>>(
        [&](auto page, detail::PageState& state, auto count) PARTICLEBENCH_INLINE_LAMBDA {
          dead |= Pass::run(page, count, state, kernel, write);
          // Nothing is removed, so the copies in the last pack stay valid.
          if constexpr (detail::KernelTakesPacks<P, Kernel>)
            state.slots_with_valid_data = Pass::template computed<P, Kernel, Writer>(count);
        });
    return dead != 0;
  }

  detail::SoaPages<P> pages_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
