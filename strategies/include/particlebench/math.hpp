// Functions for kernels. Each takes numbers or packs of them, and gives a lane the bits that it
// gives a lone number, as long as the compiler does not fuse or reorder the arithmetic.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/exceptions.hpp"
#include "particlebench/detail/operands.hpp"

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

namespace detail {

// sin(x + quarter_turns * pi / 2). The C library's differs between systems, and has no lanes.
PARTICLEBENCH_INLINE auto turned_sine(const auto& x, std::uint32_t quarter_turns) {
  constexpr float most_quarters = 0x1p22F;
  const auto turns = x * 0.636619772F;
  const auto in_range =
      particlebench::select(particlebench::abs(turns) < most_quarters, turns, 0.0F);
  // The bias makes the cast, which cuts towards zero, round to the nearest.
  const auto half = cast_bits<float>((cast_bits<std::uint32_t>(x) & 0x80000000U) | 0x3f000000U);
  const auto quarters = cast<std::int32_t>(in_range + half);
  const auto whole = cast<float>(quarters);
  // pi / 2 in three parts, the first two short enough for their products to be exact.
  const auto rest = x - whole * 0x1.92p0F - whole * 0x1.fb4p-12F - whole * 0x1.4442d2p-24F;
  const auto r = particlebench::clamp(rest, -1.0F, 1.0F);
  const auto s = r * r;
  // Taylor series, which are exact to a float within an eighth of a turn.
  const auto sine =
      r + r * s * (-1.0F / 6 + s * (1.0F / 120 + s * (-1.0F / 5040 + s * (1.0F / 362880))));
  const auto cosine = 1.0F + s * (-0.5F + s * (1.0F / 24 + s * (-1.0F / 720 + s * (1.0F / 40320))));
  const auto quadrant = cast<std::uint32_t>(quarters) + quarter_turns;
  // Bit masks rather than a choice, which for a lone number would be an unpredictable branch.
  const auto odd = 0U - (quadrant & 1U);
  const auto bits =
      (cast_bits<std::uint32_t>(cosine) & odd) | (cast_bits<std::uint32_t>(sine) & ~odd);
  return cast_bits<float>(bits ^ ((quadrant & 2U) << 30));
}

}  // namespace detail

// In float, and within 2e-7 up to 6,000 radians. Beyond, they lose accuracy but stay in -1 to 1.
template <detail::Numeric X>
PARTICLEBENCH_INLINE auto sin(X radians) {
  return detail::turned_sine(particlebench::to_float(radians), 0);
}

template <detail::Numeric X>
PARTICLEBENCH_INLINE auto cos(X radians) {
  return detail::turned_sine(particlebench::to_float(radians), 1);
}

// Straight lines through up to eight keys, and level before the first and after the last:
//   Curve size{{0.0F, 0.5F}, {0.2F, 1.0F}, {1.0F, 0.0F}};   // {time, value}, in order of time
//   Curve fade{1.0F, 0.8F, 0.0F};                           // values, evenly spread over 0 to 1
class Curve {
 public:
  struct Key {
    constexpr Key(float key_time, float key_value) : time(key_time), value(key_value) {}
    float time;
    float value;
  };

  static constexpr std::size_t max_keys = 8;

  constexpr explicit Curve(std::span<const Key> keys) {
    check_count(keys.size());
    for (const Key& key : keys) add(key);
  }

  constexpr Curve(std::initializer_list<Key> keys) : Curve(std::span(keys.begin(), keys.size())) {}

  constexpr Curve(std::initializer_list<float> values) {
    check_count(values.size());
    const auto steps = static_cast<float>(values.size() > 1 ? values.size() - 1 : 1);
    for (const float value : values) add({static_cast<float>(count_) / steps, value});
  }

  template <detail::Numeric T>
  PARTICLEBENCH_INLINE constexpr auto operator()(T time) const {
    if constexpr (detail::FloatPack<T>) {
      return follow_lines(time, lines_, count_);
    } else if constexpr (!std::same_as<T, float>) {
      return (*this)(particlebench::to_float(time));
    } else {
      const float t = particlebench::clamp(time, lines_[0].time, lines_[count_ - 1].time);
      // Counted, since a search would be an unpredictable branch.
      std::size_t passed = 0;
      PARTICLEBENCH_UNROLL
      for (std::size_t i = 1; i < max_keys; ++i) {
        if (i >= count_) break;
        passed += t >= lines_[i].time ? 1 : 0;
      }
      const Line& line = lines_[passed];
      return (t - line.time) * line.slope + line.value;
    }
  }

 private:
  struct Line {
    float time = 0;
    float value = 0;
    float slope = 0;
  };

  static constexpr void check_count(std::size_t keys) {
    if (keys == 0 || keys > max_keys) refuse("a Curve takes from 1 to 8 keys");
  }

  constexpr void add(Key key) {
    if (count_ > 0) {
      Line& before = lines_[count_ - 1];
      if (!(key.time >= before.time)) refuse("a Curve's keys must be in order of time");
      if (key.time > before.time)
        before.slope = (key.value - before.value) / (key.time - before.time);
    }
    lines_[count_++] = {key.time, key.value, 0};
  }

  static void refuse(const char* why) { detail::throw_or_abort(std::invalid_argument(why)); }

  Line lines_[max_keys];
  std::size_t count_ = 0;
};

}  // namespace particlebench
