// Choices, limits, conversions and roots.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/fields/operands.hpp"

namespace particlebench {

// condition ? yes : no, for numbers and listed structs. Both sides are always evaluated.
template <detail::Numeric C, class A, class B>
PARTICLEBENCH_INLINE constexpr auto select(C condition, A yes, B no) {
  if constexpr (detail::AnyPack<C> || detail::AnyPack<A> || detail::AnyPack<B>) {
    return select_lanes(condition, yes, no);
  } else {
    using T = std::common_type_t<A, B>;
    return condition ? static_cast<T>(yes) : static_cast<T>(no);
  }
}

// Calls function(arguments...) once for each particle of which the condition holds. In a pb::simd
// kernel, it gets that particle's plain values of the fields, and may change them. It reaches no
// field that it is not passed, and no two arguments may overlap.
template <detail::Numeric C, class... Arguments>
PARTICLEBENCH_INLINE void for_each_if(C condition, auto&& function, Arguments&&... arguments) {
  if constexpr ((detail::AnyPack<C> || ... || detail::AnyPack<std::remove_cvref_t<Arguments>>)) {
    for_each_lane_if(condition, function, arguments...);
  } else if (condition) {
    function(arguments...);
  }
}

namespace detail {

template <class T, Numeric X>
PARTICLEBENCH_INLINE constexpr auto cast(X x) {
  if constexpr (AnyPack<X>) {
    return cast_lanes<T>(x);
  } else {
    return static_cast<T>(x);
  }
}

template <class T, Numeric X>
PARTICLEBENCH_INLINE constexpr auto cast_bits(X x) {
  if constexpr (AnyPack<X>) {
    return bit_cast_lanes<T>(x);
  } else {
    return PARTICLEBENCH_BIT_CAST(T, x);
  }
}

template <class X>
concept Floating = Numeric<X> && std::floating_point<Lone<X>>;

template <class X>
concept FloatPack = AnyPack<X> && std::same_as<Lone<X>, float>;

template <class A, class B>
concept GiveFloatPack = FloatPack<decltype(std::declval<A>() + std::declval<B>())>;

}  // namespace detail

// As std::min, std::max and std::clamp, which return the first argument if a NaN is involved.
template <detail::Numeric A, detail::Numeric B>
PARTICLEBENCH_INLINE constexpr auto(min)(A a, B b) {
  if constexpr (detail::GiveFloatPack<A, B>) {
    return min_lanes(a, b);
  } else {
    return particlebench::select(b < a, b, a);
  }
}

template <detail::Numeric A, detail::Numeric B>
PARTICLEBENCH_INLINE constexpr auto(max)(A a, B b) {
  if constexpr (detail::GiveFloatPack<A, B>) {
    return max_lanes(a, b);
  } else {
    return particlebench::select(a < b, b, a);
  }
}

template <detail::Numeric X, detail::Numeric Low, detail::Numeric High>
PARTICLEBENCH_INLINE constexpr auto clamp(X x, Low low, High high) {
  return (particlebench::min)((particlebench::max)(x, low), high);
}

template <detail::Numeric X>
PARTICLEBENCH_INLINE constexpr auto abs(X x) {
  if constexpr (detail::FloatPack<X>) {
    return abs_lanes(x);
  } else if constexpr (std::floating_point<X>) {
    return std::abs(x);
  } else if constexpr (std::is_unsigned_v<detail::Lone<X>>) {
    return x;
  } else {
    return particlebench::select(x <= 0, 0 - x, x);
  }
}

// For numbers, and for structs with + - and *.
PARTICLEBENCH_INLINE constexpr auto lerp(auto from, auto to, auto share) {
  return from + (to - from) * share;
}

template <detail::Numeric X>
PARTICLEBENCH_INLINE constexpr auto to_float(X x) {
  return detail::cast<float>(x);
}

// Towards zero. A value out of range gives the nearest limit, and NaN gives 0. An integer wraps.
template <detail::Numeric X>
PARTICLEBENCH_INLINE constexpr auto to_int(X x) {
  if constexpr (!detail::Floating<X>) {
    return detail::cast<std::int32_t>(x);
  } else if constexpr (detail::FloatPack<X>) {
    return to_int_lanes(x);
  } else if constexpr (detail::AnyPack<X>) {
    return each_lane(x, [](auto lone) { return particlebench::to_int(lone); });
  } else {
    if (particlebench::abs(x) < 0x1p31F) [[likely]] {
      return static_cast<std::int32_t>(x);
    }
    return x > 0 ? INT32_MAX : x < 0 ? INT32_MIN : 0;
  }
}

template <detail::Numeric X>
PARTICLEBENCH_INLINE constexpr auto to_uint(X x) {
  if constexpr (!detail::Floating<X>) {
    return detail::cast<std::uint32_t>(x);
  } else if constexpr (detail::FloatPack<X>) {
    return to_uint_lanes(x);
  } else if constexpr (detail::AnyPack<X>) {
    return each_lane(x, [](auto lone) { return particlebench::to_uint(lone); });
  } else {
    if (x >= 0 && x < 0x1p32F) [[likely]] {
      return static_cast<std::uint32_t>(x);
    }
    return x > 0 ? UINT32_MAX : 0U;
  }
}

template <detail::Numeric X>
PARTICLEBENCH_INLINE auto floor(X x) {
  if constexpr (!detail::Floating<X>) {
    return particlebench::floor(particlebench::to_float(x));
  } else if constexpr (detail::FloatPack<X>) {
    return floor_lanes(x);
  } else if constexpr (detail::AnyPack<X>) {
    return each_lane(x, [](auto lone) { return std::floor(lone); });
  } else {
    return std::floor(x);
  }
}

template <detail::Numeric X>
PARTICLEBENCH_INLINE auto sqrt(X x) {
  if constexpr (!detail::Floating<X>) {
    return particlebench::sqrt(particlebench::to_float(x));
  } else if constexpr (detail::FloatPack<X>) {
    return sqrt_lanes(x);
  } else if constexpr (detail::AnyPack<X>) {
    return each_lane(x, [](auto lone) { return std::sqrt(lone); });
  } else {
    return std::sqrt(x);
  }
}

}  // namespace particlebench
