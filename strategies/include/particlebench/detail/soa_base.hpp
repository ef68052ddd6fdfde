// The members that the structure-of-arrays containers share. They are always inlined, so that each
// file calls the pass for its own CPU, whichever file made the container.
#pragma once

#include <cstddef>
#include <type_traits>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/payload_view.hpp"

namespace particlebench::detail {

// Derived has advance<Pass>(kernel, write, report), which returns the writer.
template <class Derived, class P, class Kind>
class SoaBase : public ContainerBase<Derived, P> {
 public:
  template <class Kernel, class OnDeath = IgnoreDeaths>
  PARTICLEBENCH_INLINE void update(Kernel kernel, OnDeath on_death = {}) {
    check_kernel<Kernel>();
    pass(kernel, DrawNothing{}, on_death);
  }

  template <class Kernel, class Draw, class OnDeath = IgnoreDeaths>
  PARTICLEBENCH_INLINE std::size_t update_and_draw(Kernel kernel, Draw draw, auto&& vertices,
                                                   OnDeath on_death = {}) {
    using Vertex = std::remove_pointer_t<decltype(std::data(vertices))>;
    check_kernel<Kernel>();
    static_assert(
        !Kind::template takes_packs<P, Kernel> || NamesItsTypes<Draw> || HasFieldList<Vertex>,
        "a generic draw in a SIMD container needs PARTICLEBENCH_FIELDS(YourVertex, its, "
        "fields) at global scope. Or name the types: [](const YourParticle& p, "
        "YourVertex& v)");
    return pass(kernel, writer_for(draw, vertices), on_death).written();
  }

 private:
  // This compiles the kernel for packs, here where the trace above an error in it is still short.
  template <class Kernel>
  PARTICLEBENCH_INLINE static auto check_kernel() {
    static_assert(Kind::template takes_packs<P, Kernel> || NamesItsTypes<Kernel> ||
                      HasFieldList<P> || !Kind::needs_field_lists,
                  "a generic kernel in a SIMD container needs PARTICLEBENCH_FIELDS(YourParticle, "
                  "its, fields) at global scope. Or name the type: [](YourParticle& p)");
  }

  PARTICLEBENCH_INLINE auto pass(auto& kernel, auto write, auto& on_death) {
    auto& self = static_cast<Derived&>(*this);
    auto report = reporter_for(self, on_death);
    const auto finished = self.template advance<typename Kind::Pass>(kernel, write, report);
    report.finish();
    return finished;
  }
};

}  // namespace particlebench::detail
