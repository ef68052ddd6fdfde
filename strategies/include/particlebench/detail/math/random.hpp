// Random numbers with no state, so that a particle can carry its own seed.
#pragma once

#include "particlebench/detail/math/basic.hpp"

namespace particlebench {

namespace detail {

template <class X>
concept Integer = Numeric<X> && !Floating<X>;

}  // namespace detail

// Each bit of the result depends on every bit given, and no two inputs share a result. The shifts
// and multipliers are those of Chris Wellons' lowbias32. The first sum keeps 0 from giving 0.
template <detail::Integer X>
PARTICLEBENCH_INLINE constexpr auto hash(X bits) {
  const auto start = particlebench::to_uint(bits) + 0x9e3779b9U;
  const auto once = (start ^ start >> 16) * 0x7feb352dU;
  const auto twice = (once ^ once >> 15) * 0x846ca68bU;
  return twice ^ twice >> 16;
}

// From 0 up to, but not including, 1. The same bits always give the same number.
template <detail::Integer X>
PARTICLEBENCH_INLINE constexpr auto random(X bits) {
  return particlebench::to_float(particlebench::to_int(particlebench::hash(bits) >> 8)) * 0x1p-24F;
}

}  // namespace particlebench
