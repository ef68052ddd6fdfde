// A pack is a value: one number for each of several particles. It converts as the number would.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "particlebench/detail/field_layout.hpp"
#include "particlebench/detail/operands.hpp"
#include "particlebench/detail/simd/target.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

// While the right side of && or || runs: the lanes in which a lone particle would run it. Only
// those take assignments. The optimiser removes all of this from a kernel that it can see whole.
inline constinit thread_local const Conditions* active_lanes = nullptr;

// A pack of bools. Its name is the compiler's message for `if`, `?:` or `bool alive =` on one: a
// conversion with a static_assert would make `flag && pack` ambiguous.
struct Conditions_use_select_instead_of_if {  // NOLINT(readability-identifier-naming)
  using Mask = Conditions_use_select_instead_of_if;
  using Lone = bool;

  Conditions_use_select_instead_of_if() = default;
  Conditions_use_select_instead_of_if(const Mask&) = default;
  PARTICLEBENCH_INLINE explicit Conditions_use_select_instead_of_if(Conditions value)
      : lanes(value) {}
  PARTICLEBENCH_INLINE Conditions_use_select_instead_of_if(std::same_as<bool> auto value)
      : lanes(splat<std::int32_t>(value ? -1 : 0)) {}

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a value over itself is harmless
  PARTICLEBENCH_INLINE Mask& operator=(const Mask& other) {
    lanes = active_lanes == nullptr ? other.lanes
                                    : PARTICLEBENCH_BLEND(*active_lanes, other.lanes, lanes);
    return *this;
  }

  Conditions lanes;
};
using Mask = Conditions_use_select_instead_of_if;

// A type with no register, such as the double in `p.x * 0.5`, is worked on lane by lane.
template <class T>
struct LanesOf : std::type_identity<Table<T, pack_lanes>> {};
template <Word T>
struct LanesOf<T> {
  using type = Register<T>;
};
template <>
struct LanesOf<bool> {
  using type = Conditions;
};

template <class T>
using Lanes = typename LanesOf<T>::type;

template <Numeric A>
PARTICLEBENCH_INLINE Lone<A> lane_of(const A& operand, std::size_t lane) {
  if constexpr (!AnyPack<A>) {
    return operand;
  } else {
    std::conditional_t<std::same_as<A, Mask>, std::int32_t, Lone<A>> number;
    std::memcpy(&number, reinterpret_cast<const std::byte*>(&operand) + lane * sizeof number,
                sizeof number);
    return static_cast<Lone<A>>(number);
  }
}

// The lanes that hold make(0), make(1) and so on.
template <class T>
PARTICLEBENCH_INLINE Lanes<T> make_lanes(auto make) {
  std::conditional_t<std::same_as<T, bool>, std::int32_t, T> numbers[pack_lanes];
  for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
    if constexpr (std::same_as<T, bool>) {
      numbers[lane] = make(lane) ? -1 : 0;
    } else {
      numbers[lane] = static_cast<T>(make(lane));
    }
  }
  Lanes<T> lanes;
  std::memcpy(static_cast<void*>(&lanes), numbers, sizeof lanes);
  return lanes;
}

// static_cast<T> of each lane.
template <class T, Numeric A>
PARTICLEBENCH_INLINE Lanes<T> lanes_as(const A& operand) {
  using From = Lone<A>;
  if constexpr (!AnyPack<A> && Word<T>) {
    return splat<T>(static_cast<T>(operand));
  } else if constexpr (AnyPack<A> && std::same_as<From, T>) {
    return operand.lanes;
  } else if constexpr (std::same_as<A, Mask> && Word<T>) {
    return PARTICLEBENCH_REINTERPRET(
        T, operand.lanes & PARTICLEBENCH_REINTERPRET(std::int32_t, splat<T>(1)));
  } else if constexpr (AnyPack<A> && Word<From> && std::same_as<T, bool>) {
    return operand.lanes != splat<From>(0);
  } else if constexpr (AnyPack<A> && Word<From> && Word<T>) {
    return PARTICLEBENCH_CONVERT(T, operand.lanes);
  } else {
    return make_lanes<T>([&](std::size_t lane) { return lane_of(operand, lane); });
  }
}

template <class T>
PARTICLEBENCH_INLINE Lanes<T> blend_lanes(const Conditions& condition, const Lanes<T>& yes,
                                          const Lanes<T>& no) {
  if constexpr (Word<T> || std::same_as<T, bool>) {
    return PARTICLEBENCH_BLEND(condition, yes, no);
  } else {
    const Mask mask(condition);
    return make_lanes<T>([&](std::size_t i) { return lane_of(mask, i) ? yes.at[i] : no.at[i]; });
  }
}

template <class T>
struct Pack {
  using Lone = T;

  Pack() = default;
  Pack(const Pack&) = default;
  PARTICLEBENCH_INLINE explicit Pack(Lanes<T> value) : lanes(value) {}
  template <Numeric A>
  PARTICLEBENCH_INLINE Pack(A operand) : lanes(lanes_as<T>(operand)) {}

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a value over itself is harmless
  PARTICLEBENCH_INLINE Pack& operator=(const Pack& other) {
    if (active_lanes == nullptr) [[likely]] {
      lanes = other.lanes;
    } else {
      lanes = blend_lanes<T>(*active_lanes, other.lanes, lanes);
    }
    return *this;
  }

  Lanes<T> lanes;
};

template <class T>
using PackOf = std::conditional_t<std::same_as<T, bool>, Mask, Pack<T>>;

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
