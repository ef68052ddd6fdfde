// The members of a container that runs a pass of its own. Its type names no SIMD target, so that
// files built for different CPUs can share it. Each member takes Kind::Pass
// as a template argument, so each file gets its own.
#pragma once

#include <cstddef>

#include "particlebench/detail/base/callbacks.hpp"

namespace particlebench::detail {

// Derived has advance<Pass>(kernel, write, report), draw_all<Pass>(write) and sample(n, group).
template <class Derived, class P, class Kind, class Base>
class PassMembers : public Base {
 public:
  using Base::Base;

  template <class Kernel, class OnDeath = IgnoreDeaths, class Pass = typename Kind::Pass>
  PARTICLEBENCH_INLINE void update(Kernel kernel, OnDeath on_death = {}) {
    Pass::template require_field_lists<P, Kernel, DrawNothing>();
    pass<Pass>(kernel, DrawNothing{}, on_death);
  }

  template <class Kernel, class Draw, class OnDeath = IgnoreDeaths, class Vertices,
            class Pass = typename Kind::Pass>
  PARTICLEBENCH_INLINE std::size_t update_and_draw(Kernel kernel, Draw draw, Vertices&& vertices,
                                                   OnDeath on_death = {}) {
    Pass::template require_field_lists<P, Kernel, decltype(writer_for(draw, vertices))>();
    return pass<Pass>(kernel, writer_for(draw, vertices), on_death).written();
  }

  template <class Draw, class Vertices, class Pass = typename Kind::Pass>
  std::size_t draw(Draw draw_one, Vertices&& vertices) const {
    auto write = writer_for(draw_one, vertices);
    const auto& self = static_cast<const Derived&>(*this);
    Pass::template gate_draw<P>(self.size(), write, Sample{self},
                                [&](auto& chosen) { self.template draw_all<Pass>(chosen); });
    return write.written();
  }

 private:
  struct Sample {
    bool operator()(std::size_t nth, auto& group) const { return self.sample(nth, group); }
    const Derived& self;
  };

  template <class Pass>
  PARTICLEBENCH_INLINE auto pass(auto& kernel, auto write, auto& on_death) {
    auto& self = static_cast<Derived&>(*this);
    const auto updating = this->guard().begin_update();
    auto report = this->reporter(on_death);
    Pass::template gate_update<P>(self.size(), kernel, write, Sample{self},
                                  [&](auto& chosen, auto& chosen_write)
                                      PARTICLEBENCH_INLINE_LAMBDA {
                                        self.template advance<Pass>(chosen, chosen_write, report);
                                      });
    report.finish();
    return write;
  }
};

}  // namespace particlebench::detail
