// Sines, exponentials and their inverses, in float. The C library's differ between systems, and
// have no lanes.
#pragma once

#include <bit>
#include <cstdint>

#include "particlebench/detail/math/basic.hpp"

namespace particlebench {

namespace detail {

// -ffast-math would regroup a sum whose order is the point. It cannot see through a limit.
PARTICLEBENCH_INLINE auto as_written(const auto& sum) {
  if constexpr (may_regroup_sums)
    return particlebench::min(sum, 1e30F);
  else
    return sum;
}

// sin(x + quarter_turns * pi / 2), for 0 or 1 of those.
PARTICLEBENCH_INLINE auto turned_sine(const auto& x, std::uint32_t quarter_turns) {
  PARTICLEBENCH_NO_REGROUPING
  constexpr float most_quarters = 0x1p30F;
  const auto turns = x * 0.636619772F;
  const auto in_range =
      particlebench::select(particlebench::abs(turns) < most_quarters, turns, 0.0F);
  // The bias makes the cast, which cuts towards zero, round to the nearest.
  const auto half = cast_bits<float>((cast_bits<std::uint32_t>(x) & 0x80000000U) | 0x3f000000U);
  const auto quarters = cast<std::int32_t>(in_range + half);
  const auto whole = cast<float>(quarters);
  // pi / 2 in three parts, the first two short enough for their products to be exact.
  const auto rest = as_written(as_written(x - whole * 0x1.92p0F) - whole * 0x1.fb4p-12F) -
                    whole * 0x1.4442d2p-24F;
  // Only a huge x, whose turns were rounded, comes near these limits.
  const auto r = particlebench::clamp(rest, -1.5F, 1.5F);
  const auto s = r * r;
  // Taylor series, which are exact to a float within an eighth of a turn.
  const auto sine =
      r + r * s * (-1.0F / 6 + s * (1.0F / 120 + s * (-1.0F / 5040 + s * (1.0F / 362880))));
  const auto cosine = 1.0F + s * (-0.5F + s * (1.0F / 24 + s * (-1.0F / 720 + s * (1.0F / 40320))));
  // Bit masks rather than a choice, which for a lone number would be an unpredictable branch. Up to
  // here, a sine and a cosine of one angle are the same code, so the compiler does it once.
  const auto quadrant = cast<std::uint32_t>(quarters);
  const auto swap =
      (cast_bits<std::uint32_t>(sine) ^ cast_bits<std::uint32_t>(cosine)) & (0U - (quadrant & 1U));
  const auto bits = cast_bits<std::uint32_t>(quarter_turns == 0 ? sine : cosine) ^ swap;
  return cast_bits<float>(bits ^ (((quadrant + quarter_turns) & 2U) << 30));
}

inline constexpr std::uint32_t sign_bit = 0x80000000;
inline constexpr float infinite = std::bit_cast<float>(0x7f800000);
inline constexpr float not_a_number = std::bit_cast<float>(0x7fc00000);

PARTICLEBENCH_INLINE auto exponential(const auto& x) {
  PARTICLEBENCH_NO_REGROUPING
  // Between these, the result is a normal float.
  constexpr float least = -87.33F;
  constexpr float most = 88.72F;
  const auto within = particlebench::min(most, particlebench::max(least, x));
  const auto twos = cast<std::int32_t>(within * 1.44269504F + 127.5F) - 127;
  const auto whole = cast<float>(twos);
  // ln 2 in two parts, the first short enough for its product to be exact.
  const auto r = as_written(within - whole * 0x1.62e4p-1F) - whole * 0x1.7f7d1cp-20F;
  const auto s = r * r;
  const auto series = (1.0F + r) + s * ((0.5F + r * (1.0F / 6)) +
                                        s * (1.0F / 24 + r * (1.0F / 120) + s * (1.0F / 720)));
  const auto scaled =
      cast_bits<float>(cast_bits<std::uint32_t>(series) + (cast<std::uint32_t>(twos) << 23));
  return particlebench::select(x <= most, particlebench::select(x >= least, scaled, 0.0F),
                               particlebench::max(x, infinite));
}

// Of x / 2^shift, where x is a positive normal float.
PARTICLEBENCH_INLINE auto logarithm_of_normal(const auto& x, const auto& shift) {
  constexpr std::uint32_t root_of_half = 0x3f3504f3;
  const auto from_root = cast_bits<std::uint32_t>(x) - root_of_half;
  const auto twos = cast<float>(cast<std::int32_t>(from_root) >> 23) - shift;
  // From the root of a half to the root of two, where the series for atanh is short.
  const auto fraction = cast_bits<float>((from_root & 0x7fffffU) + root_of_half);
  const auto z = (fraction - 1.0F) / (fraction + 1.0F);
  const auto s = z * z;
  return twos * 0.693147181F + z * (2.0F + s * (2.0F / 3 + s * (2.0F / 5 + s * (2.0F / 7))));
}

template <class X>
PARTICLEBENCH_INLINE auto logarithm(const X& x) -> decltype(x * x) {
  if constexpr (AnyPack<X>) {
    if (!in_any_lane(cast_bits<std::uint32_t>(x) - 0x800000U >= 0x7f000000U)) [[likely]] {
      return logarithm_of_normal(x, 0.0F);
    }
  }
  const auto tiny = x < 0x1p-126F;
  const auto finite = logarithm_of_normal(x * particlebench::select(tiny, 0x1p23F, 1.0F),
                                          particlebench::select(tiny, 23.0F, 0.0F));
  return particlebench::select(x > 0.0F, particlebench::select(x < infinite, finite, x),
                               particlebench::select(x == 0.0F, -infinite, not_a_number));
}

PARTICLEBENCH_INLINE auto power(const auto& x, const auto& y) -> decltype(x * y) {
  const auto size =
      exponential(y * logarithm(particlebench::select(y == 0.0F, 1.0F, particlebench::abs(x))));
  if constexpr (AnyPack<decltype(x < 0.0F)>) {
    if (!in_any_lane(x < 0.0F)) [[likely]] {
      return size;
    }
  }
  const auto half = y * 0.5F;
  const auto odd = particlebench::floor(half) != half;
  const auto of_negative = particlebench::select(
      particlebench::floor(y) == y, particlebench::select(odd, -size, size), not_a_number);
  return particlebench::select(x < 0.0F, of_negative, size);
}

PARTICLEBENCH_INLINE auto angle_to(const auto& y, const auto& x) {
  const auto across = particlebench::min(particlebench::abs(x), 0x1.fffffep127F);
  const auto up = particlebench::min(particlebench::abs(y), 0x1.fffffep127F);
  // A NaN in either reaches the quotient, since min and max return their first argument for one.
  const auto longer = particlebench::max(up, across);
  const auto z =
      particlebench::min(across, up) / particlebench::select(longer == 0.0F, 1.0F, longer);
  const auto s = z * z;
  const auto q = s * s;
  // A minimax fit of the arc tangent from 0 to 1, within 5e-8.
  const auto first = z + z * s *
                             ((-0.33331659F + s * 0.199627039F) +
                              q * ((-0.139765817F + s * 0.0979423347F) +
                                   q * (-0.0577735746F + s * 0.0230401253F + q * -0.00435540287F)));
  const auto right = particlebench::select(up > across, 1.57079633F - first, first);
  const auto upper =
      particlebench::select(cast_bits<std::int32_t>(x) < 0, 3.14159265F - right, right);
  return cast_bits<float>(cast_bits<std::uint32_t>(upper) |
                          (cast_bits<std::uint32_t>(y) & sign_bit));
}

}  // namespace detail

// In float, and within 2e-7 up to 6,000 radians. Beyond, they are within the gap between
// x and the next float, and stay in -1 to 1.
template <detail::Numeric X>
PARTICLEBENCH_INLINE auto sin(X radians) {
  return detail::turned_sine(particlebench::to_float(radians), 0);
}

template <detail::Numeric X>
PARTICLEBENCH_INLINE auto cos(X radians) {
  return detail::turned_sine(particlebench::to_float(radians), 1);
}

// Within 1e-6 radians, and with std::atan2's signs for zeros.
template <detail::Numeric Y, detail::Numeric X>
PARTICLEBENCH_INLINE auto atan2(Y y, X x) {
  return detail::angle_to(particlebench::to_float(y), particlebench::to_float(x));
}

// Within a relative 5e-7. It is 0 below -87.33, so never a denormal, and infinite above 88.72.
template <detail::Numeric X>
PARTICLEBENCH_INLINE auto exp(X x) {
  return detail::exponential(particlebench::to_float(x));
}

// The natural one, within a relative 5e-7.
template <detail::Numeric X>
PARTICLEBENCH_INLINE auto log(X x) {
  return detail::logarithm(particlebench::to_float(x));
}

// Within a relative 1e-5 for a result from 1e-12 to 1e12. A negative x needs a whole y.
template <detail::Numeric X, detail::Numeric Y>
PARTICLEBENCH_INLINE auto pow(X x, Y y) {
  return detail::power(particlebench::to_float(x), particlebench::to_float(y));
}

}  // namespace particlebench
