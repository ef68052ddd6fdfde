// Runs ordinary code on some of a pack's particles.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "particlebench/detail/lanes/struct_pack.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <class... A>
PARTICLEBENCH_INLINE void for_each_lane_if(const auto& condition, auto& function, A&... given) {
  if constexpr ((is_only_listed_fields<std::remove_const_t<A>> || ...)) {
    explain<refusal<Refusal::particle, decltype(function)>>();
  } else {
    std::uint64_t lanes = RunningPack::skip_empty(bit_for_each_lane(lanes_as<bool>(condition)));
    for (; lanes != 0; lanes &= lanes - 1) {
      [[maybe_unused]] const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
      [&](Lane<A>&&... lone) PARTICLEBENCH_INLINE_LAMBDA {
        function(static_cast<std::conditional_t<std::is_const_v<A>, const Lone<A>, Lone<A>>&>(
            lone.value)...);
        (lone.write(given, lane), ...);
      }(Lane<A>(given, lane)...);
    }
  }
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
