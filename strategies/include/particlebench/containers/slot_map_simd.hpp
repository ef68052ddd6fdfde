// SlotMap, updated and drawn with SIMD where it lies, as in in_place.hpp.
// Costs: as SlotMap, and transposing each pack's listed fields.
// Keeps: handles.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <span>

#include "particlebench/containers/slot_map.hpp"
#include "particlebench/detail/base/pass_members.hpp"
#include "particlebench/in_place.hpp"

namespace particlebench {

template <class P>
class SlotMapSimd : public detail::PassMembers<SlotMapSimd<P>, P, detail::InPlace, SlotMap<P>> {
 public:
  using SlotMapSimd::PassMembers::PassMembers;

  void read_ahead() const { particlebench::read_ahead(this->particles()); }

 private:
  friend typename SlotMapSimd::PassMembers;

  template <class Pass>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write, auto& report) {
    const auto moved = [this](std::size_t hole, std::size_t last) { this->retire(hole, last); };
    this->keep_first(detail::advance_unordered<Pass>(std::span(this->particles()), kernel, write,
                                                     report, moved));
  }

  template <class Pass>
  void draw_all(auto& write) const {
    Pass::draw_array(this->particles().data(), this->size(), write);
  }
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
