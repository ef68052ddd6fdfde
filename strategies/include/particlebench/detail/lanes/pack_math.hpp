// What math.hpp needs of a pack. It finds these by their arguments, and so needs no SIMD header.
// They work on bare registers, which a debug build does not copy at every step.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "particlebench/detail/lanes/pack_operators.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <Numeric C, Numeric A, Numeric B>
PARTICLEBENCH_INLINE auto select_lanes(const C& condition, const A& yes, const B& no) {
  using T = LaneType<std::common_type_t<Lone<A>, Lone<B>>>;
  if constexpr (std::same_as<C, Mask> && Word<T> && PackOfJust<A, T> && PackOfJust<B, T>) {
    return Pack<T>(PARTICLEBENCH_BLEND(condition.lanes, yes.lanes, no.lanes));
  } else {
    return PackOf<T>(blend_lanes<T>(lanes_as<bool>(condition), lanes_as<T>(yes), lanes_as<T>(no)));
  }
}

template <class T, NumericPack A>
PARTICLEBENCH_INLINE Pack<T> cast_lanes(const A& a) {
  return Pack<T>(lanes_as<T>(a));
}

template <Word To, Word From>
PARTICLEBENCH_INLINE Pack<To> bit_cast_lanes(const Pack<From>& a) {
  return Pack<To>(PARTICLEBENCH_REINTERPRET(To, a.lanes));
}

PARTICLEBENCH_INLINE bool in_any_lane(const Mask& condition) {
  return bit_for_each_lane(condition.lanes) != 0;
}

// For a pack that has no register, or no instruction for the job.
template <NumericPack A>
PARTICLEBENCH_INLINE auto each_lane(const A& a, auto function) {
  using T = decltype(function(Lone<A>{}));
  return Pack<T>(make_lanes<T>([&](std::size_t i) { return function(lane_of(a, i)); }));
}

PARTICLEBENCH_INLINE Pack<float> min_lanes(const auto& first, const auto& second) {
  const Floats a = lanes_as<float>(first);
  const Floats b = lanes_as<float>(second);
  return Pack<float>(PARTICLEBENCH_LESSER(b, a));
}

PARTICLEBENCH_INLINE Pack<float> max_lanes(const auto& first, const auto& second) {
  const Floats a = lanes_as<float>(first);
  const Floats b = lanes_as<float>(second);
  return Pack<float>(PARTICLEBENCH_GREATER(b, a));
}

PARTICLEBENCH_INLINE Pack<float> abs_lanes(const Pack<float>& x) {
  return Pack<float>(PARTICLEBENCH_REINTERPRET(
      float, PARTICLEBENCH_REINTERPRET(std::int32_t, x.lanes) & INT32_MAX));
}

PARTICLEBENCH_INLINE Pack<float> sqrt_lanes(const Pack<float>& x) {
  return Pack<float>(square_root(x.lanes));
}

PARTICLEBENCH_INLINE Pack<float> floor_lanes(const Pack<float>& x) {
  return Pack<float>(round_down(x.lanes));
}

PARTICLEBENCH_INLINE Pack<std::int32_t> to_int_lanes(const Pack<float>& pack) {
  const Floats x = pack.lanes;
  const Conditions too_large = x >= 0x1p31F;
  const Conditions too_small = x < -0x1p31F;
  const Conditions fits = (x >= -0x1p31F) & ~too_large;
  const Floats fitting =
      PARTICLEBENCH_REINTERPRET(float, PARTICLEBENCH_REINTERPRET(std::int32_t, x) & fits);
  return Pack<std::int32_t>(PARTICLEBENCH_CONVERT(std::int32_t, fitting) | (too_large & INT32_MAX) |
                            (too_small & INT32_MIN));
}

// By way of int32_t, since x86 has no unsigned conversion before AVX-512.
PARTICLEBENCH_INLINE Pack<std::uint32_t> to_uint_lanes(const Pack<float>& pack) {
  const Floats x = pack.lanes;
  // A sign shows a lane that is not from 0 to 2^31, whose bits are 0x4f000000.
  const auto bits = PARTICLEBENCH_REINTERPRET(std::uint32_t, x);
  if (bit_for_each_lane(PARTICLEBENCH_REINTERPRET(std::int32_t, bits | (bits + 0x31000000U)) < 0) ==
      0) [[likely]] {
    const Conditions whole = PARTICLEBENCH_CONVERT(std::int32_t, x);
    return Pack<std::uint32_t>(PARTICLEBENCH_REINTERPRET(std::uint32_t, whole));
  }
  const Conditions high = x >= 0x1p31F;
  const Conditions too_large = x >= 0x1p32F;
  // 0x4f000000 is 2^31 as a float.
  const Floats lowered = x - PARTICLEBENCH_REINTERPRET(float, high & 0x4f000000);
  const Floats fitting = PARTICLEBENCH_REINTERPRET(
      float, PARTICLEBENCH_REINTERPRET(std::int32_t, lowered) & (x > 0.0F) & ~too_large);
  return Pack<std::uint32_t>(PARTICLEBENCH_REINTERPRET(
      std::uint32_t,
      PARTICLEBENCH_CONVERT(std::int32_t, fitting) | (high & INT32_MIN) | too_large));
}

// A Curve's lines, each of which takes over at its time. The last one fills the rest of the eight.
PARTICLEBENCH_INLINE Pack<float> follow_lines(const Pack<float>& time, const auto& lines,
                                              std::size_t count) {
  const Floats start = splat(lines.time[0]);
  const Floats end = splat(lines.time[7]);
  const Floats started = PARTICLEBENCH_GREATER(start, time.lanes);
  const Floats t = PARTICLEBENCH_LESSER(end, started);
#ifdef PARTICLEBENCH_PICKS_AMONG_EIGHT
  // The count differs from one effect to the next, so up to five keys take the same branch.
  Conditions passed{};
  PARTICLEBENCH_UNROLL
  for (std::size_t i = 1; i < 8; ++i) {
    if (i == 5 && count <= 5) break;
    passed -= time.lanes >= lines.time[i];
  }
  return Pack<float>((t - pick_among(lines.time, passed)) * pick_among(lines.slope, passed) +
                     pick_among(lines.value, passed));
#else
  Floats value = (t - start) * lines.slope[0] + lines.value[0];
  PARTICLEBENCH_UNROLL
  for (std::size_t i = 1; i < 8; ++i) {
    if (i >= count) break;
    value = PARTICLEBENCH_CHOOSE(time.lanes >= lines.time[i],
                                 (t - lines.time[i]) * lines.slope[i] + lines.value[i], value);
  }
  return Pack<float>(value);
#endif
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
