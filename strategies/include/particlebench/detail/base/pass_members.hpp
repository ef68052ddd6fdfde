// The members of a container that runs a pass of its own. Its type names no SIMD target, so that
// files built for different CPUs can share it. Each member takes Kind::Pass as a template argument,
// so each file gets its own.
#pragma once

#include <cstddef>
#include <utility>

#include "particlebench/detail/base/one_at_a_time.hpp"

namespace particlebench::detail {

// Derived has advance<Pass>(kernel, write, report) and draw_all<Pass>(write).
template <class Derived, class P, class Kind, class Base>
class PassMembers : public Base {
 public:
  using Base::Base;

  template <class Kernel, class OnDeath = IgnoreDeaths, class Pass = typename Kind::Pass>
  PARTICLEBENCH_INLINE void update(Kernel kernel, OnDeath on_death = {}) {
    Pass::template require<P, Kernel, DrawNothing>();
    pass<Pass>(kernel, DrawNothing{}, on_death);
  }

  template <class Kernel, class Draw, class OnDeath = IgnoreDeaths, class Vertices,
            class Pass = typename Kind::Pass>
  PARTICLEBENCH_INLINE std::size_t update_and_draw(Kernel kernel, Draw draw, Vertices&& vertices,
                                                   OnDeath on_death = {}) {
    Pass::template require<P, Kernel, decltype(writer_for(draw, vertices))>();
    return pass<Pass>(kernel, writer_for(draw, vertices), on_death);
  }

  template <class Draw, class Vertices, class Pass = typename Kind::Pass>
  std::size_t draw(Draw draw_one, Vertices&& vertices) const {
    auto given = writer_for(draw_one, vertices);
    Pass::template require<P, void, decltype(given)>();
    FirstException failure;
    auto write = writer_in<Pass, P>(given, failure);
    static_cast<const Derived&>(*this).template draw_all<Pass>(write);
    failure.rethrow();
    return write.written();
  }

 private:
  template <class Pass, class Kernel, class Writer>
  PARTICLEBENCH_INLINE std::size_t pass(Kernel& given_kernel, Writer given, auto& on_death) {
    auto& self = static_cast<Derived&>(*this);
    const auto updating = this->guard().begin_update();
    FirstException failure;
    auto kernel = kernel_for<Pass, P>(std::move(given_kernel), failure);
    auto write = writer_in<Pass, P>(given, failure);
    auto report = this->reporter(on_death);
    if constexpr (Pass::template draws_packs<P, Writer> &&
                  !Pass::template updates_packs<P, Kernel>) {
      DrawNothing later;
      self.template advance<Pass>(kernel, later, report);
      self.template draw_all<Pass>(write);
    } else {
      self.template advance<Pass>(kernel, write, report);
    }
    failure.rethrow();
    report.finish();
    return write.written();
  }
};

}  // namespace particlebench::detail
