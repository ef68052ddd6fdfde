// SwapVector, updated and drawn with SIMD where it lies. It is in_place.hpp on its own vector.
// Costs: as SwapVector, and transposing each pack's listed fields.
// Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <span>

#include "particlebench/containers/vector_read_ahead.hpp"
#include "particlebench/detail/base/pass_members.hpp"
#include "particlebench/in_place.hpp"

namespace particlebench {

template <class P>
class VectorSimd
    : public detail::PassMembers<VectorSimd<P>, P, detail::InPlace, VectorReadAhead<P>> {
 public:
  using VectorSimd::PassMembers::PassMembers;

 private:
  friend typename VectorSimd::PassMembers;

  template <class Pass>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write, auto& report) {
    auto& live = this->particles();
    detail::shorten(
        live, live.data() + detail::advance_unordered<Pass>(std::span(live), kernel, write, report,
                                                            detail::IgnoreDeaths{}));
  }

  template <class Pass>
  void draw_all(auto& write) const {
    Pass::draw_array(this->particles().data(), this->size(), write);
  }
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
