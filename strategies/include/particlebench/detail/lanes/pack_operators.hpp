// C++'s operators on packs, with C++'s conversions. Both sides of a select are computed in every
// lane, so nothing here may trap: signed numbers wrap, and a division by zero divides by one.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "particlebench/detail/lanes/pack.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <class A, class B>
concept Comparable = Numeric<A> && Numeric<B> && (AnyPack<A> || AnyPack<B>);

// A scoped enum has no arithmetic but the game's own, which a pack would not call.
template <class A>
concept Arithmetic = Numeric<A> && std::is_convertible_v<Lone<A>, int>;

template <class A, class B>
concept PackOperands = Comparable<A, B> && Arithmetic<A> && Arithmetic<B>;

template <class A>
concept NumericPack = Numeric<A> && AnyPack<A>;

template <class A>
concept ArithmeticPack = Arithmetic<A> && AnyPack<A>;

template <class A>
using Promoted = LaneType<decltype(+std::conditional_t<Arithmetic<A>, Lone<A>, Number<Lone<A>>>{})>;

template <class A, class B>
using Common = std::common_type_t<Promoted<A>, Promoted<B>>;

template <class A, class B>
concept IntegerOperands = PackOperands<A, B> && std::integral<Common<A, B>>;

template <class T>
using Wrapping = typename std::conditional_t<std::integral<T>, std::make_unsigned<T>,
                                             std::type_identity<T>>::type;

template <class A, class T>
concept PackOfJust = std::same_as<A, Pack<T>>;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators

// A pack comes by reference, which is quicker in a debug build. A number comes by value, so that a
// lambda can use a local constant without capturing it.
#define PARTICLEBENCH_EACH_SIGNATURE_(M, op, x)  \
  M(op, x, AnyPack, const A&, AnyPack, const B&) \
  M(op, x, AnyPack, const A&, NoPack, B)         \
  M(op, x, NoPack, A, AnyPack, const B&)

// The cases with PackOfJust are the next one without its copies, for the sake of debug builds.
#define PARTICLEBENCH_WRAPPING_OPERATOR_(op, Operands, KindA, InA, KindB, InB)                \
  template <KindA A, KindB B>                                                                 \
    requires Operands<A, B>                                                                   \
  PARTICLEBENCH_INLINE auto operator op(InA a, InB b) {                                       \
    PARTICLEBENCH_NO_REGROUPING                                                               \
    using T = Common<A, B>;                                                                   \
    using W = Wrapping<T>;                                                                    \
    if constexpr (std::same_as<A, Mask> && std::same_as<Lone<B>, bool> && is_bitwise(#op)) {  \
      return Mask(a.lanes op lanes_as<bool>(b));                                              \
    } else if constexpr (std::same_as<A, bool> && std::same_as<B, Mask> && is_bitwise(#op)) { \
      return b op a;                                                                          \
    } else if constexpr (Word<T> && PackOfJust<A, W> && PackOfJust<B, W>) {                   \
      return Pack<T>(a.lanes op b.lanes);                                                     \
    } else if constexpr (Word<T> && PackOfJust<A, W> && std::same_as<T, W> && !AnyPack<B>) {  \
      return Pack<T>(a.lanes op static_cast<T>(b));                                           \
    } else if constexpr (Word<T> && PackOfJust<B, W> && std::same_as<T, W> && !AnyPack<A>) {  \
      return Pack<T>(static_cast<T>(a) op b.lanes);                                           \
    } else if constexpr (Word<T>) {                                                           \
      return Pack<T>(PARTICLEBENCH_REINTERPRET(T, lanes_as<W>(a) op lanes_as<W>(b)));         \
    } else {                                                                                  \
      return Pack<T>(make_lanes<T>([&](std::size_t i) {                                       \
        return static_cast<W>(lane_of(a, i)) op static_cast<W>(lane_of(b, i));                \
      }));                                                                                    \
    }                                                                                         \
  }

constexpr bool is_bitwise(const char* op) { return *op == '&' || *op == '|' || *op == '^'; }

PARTICLEBENCH_EACH_SIGNATURE_(PARTICLEBENCH_WRAPPING_OPERATOR_, +, PackOperands)
PARTICLEBENCH_EACH_SIGNATURE_(PARTICLEBENCH_WRAPPING_OPERATOR_, -, PackOperands)
PARTICLEBENCH_EACH_SIGNATURE_(PARTICLEBENCH_WRAPPING_OPERATOR_, *, PackOperands)
PARTICLEBENCH_EACH_SIGNATURE_(PARTICLEBENCH_WRAPPING_OPERATOR_, &, IntegerOperands)
PARTICLEBENCH_EACH_SIGNATURE_(PARTICLEBENCH_WRAPPING_OPERATOR_, |, IntegerOperands)
PARTICLEBENCH_EACH_SIGNATURE_(PARTICLEBENCH_WRAPPING_OPERATOR_, ^, IntegerOperands)

#define PARTICLEBENCH_COMPARISON_(op)                                          \
  template <class A, class B>                                                  \
    requires Comparable<A, B>                                                  \
  PARTICLEBENCH_INLINE Mask operator op(A a, B b) {                            \
    using T = Common<A, B>;                                                    \
    if constexpr (Word<T> && PackOfJust<A, T> && PackOfJust<B, T>) {           \
      return Mask(a.lanes op b.lanes);                                         \
    } else if constexpr (Word<T> && PackOfJust<A, T> && !AnyPack<B>) {         \
      return Mask(a.lanes op static_cast<T>(b));                               \
    } else if constexpr (Word<T>) {                                            \
      return Mask(lanes_as<T>(a) op lanes_as<T>(b));                           \
    } else {                                                                   \
      return Mask(make_lanes<bool>([&](std::size_t i) {                        \
        return static_cast<T>(lane_of(a, i)) op static_cast<T>(lane_of(b, i)); \
      }));                                                                     \
    }                                                                          \
  }

PARTICLEBENCH_COMPARISON_(==)
PARTICLEBENCH_COMPARISON_(!=)
PARTICLEBENCH_COMPARISON_(<)
PARTICLEBENCH_COMPARISON_(>)
PARTICLEBENCH_COMPARISON_(<=)
PARTICLEBENCH_COMPARISON_(>=)

template <class T>
PARTICLEBENCH_INLINE Lanes<T> safe_divisor(const auto& a, const auto& b) {
  if constexpr (std::integral<T>) {
    const Pack<T> divisor(b);
    const Mask overflows =
        std::is_signed_v<T> & (Pack<T>(a) == std::numeric_limits<T>::min()) & (divisor == T(-1));
    return blend_lanes<T>(((divisor == T{0}) | overflows).lanes, lanes_as<T>(1), divisor.lanes);
  } else {
    return lanes_as<T>(b);
  }
}

#define PARTICLEBENCH_DIVISION_(op, Operands, KindA, InA, KindB, InB)                      \
  template <KindA A, KindB B>                                                              \
    requires Operands<A, B>                                                                \
  PARTICLEBENCH_INLINE auto operator op(InA a, InB b) {                                    \
    using T = Common<A, B>;                                                                \
    if constexpr (PackOfJust<A, float> && PackOfJust<B, float>) {                          \
      return Pack<T>(a.lanes op b.lanes);                                                  \
    } else if constexpr (std::same_as<T, float>) {                                         \
      return Pack<T>(lanes_as<T>(a) op lanes_as<T>(b));                                    \
    } else if constexpr (Word<T>) {                                                        \
      return Pack<T>(lanes_as<T>(a) op safe_divisor<T>(a, b));                             \
    } else {                                                                               \
      const Lanes<T> divisor = safe_divisor<T>(a, b);                                      \
      return Pack<T>(make_lanes<T>(                                                        \
          [&](std::size_t i) { return static_cast<T>(lane_of(a, i)) op divisor.at[i]; })); \
    }                                                                                      \
  }

PARTICLEBENCH_EACH_SIGNATURE_(PARTICLEBENCH_DIVISION_, /, PackOperands)
PARTICLEBENCH_EACH_SIGNATURE_(PARTICLEBENCH_DIVISION_, %, IntegerOperands)

// `Shifted` is the type whose shift gives the bits: unsigned to the left, and T to the right.
#define PARTICLEBENCH_SHIFT_(op, Shifted)                                                      \
  template <class A, class B>                                                                  \
    requires IntegerOperands<A, B>                                                             \
  PARTICLEBENCH_INLINE auto operator op(A a, B b) {                                            \
    using T = Promoted<A>;                                                                     \
    using S = Shifted;                                                                         \
    constexpr int widest = sizeof(T) * 8 - 1;                                                  \
    if constexpr (Word<T> && !AnyPack<B>) {                                                    \
      return Pack<T>(                                                                          \
          PARTICLEBENCH_REINTERPRET(T, lanes_as<S>(a) op static_cast<short>(b & widest)));     \
    } else if constexpr (Word<T>) {                                                            \
      return Pack<T>(PARTICLEBENCH_REINTERPRET(T, lanes_as<S>(a) op lanes_as<S>(b & widest))); \
    } else {                                                                                   \
      return Pack<T>(make_lanes<T>([&](std::size_t i) {                                        \
        return static_cast<S>(lane_of(a, i)) op(static_cast<int>(lane_of(b, i)) & widest);     \
      }));                                                                                     \
    }                                                                                          \
  }

PARTICLEBENCH_SHIFT_(<<, Wrapping<T>)
PARTICLEBENCH_SHIFT_(>>, T)

#define PARTICLEBENCH_COMPOUND_(op, Operands)                     \
  template <class T, class B>                                     \
    requires Operands<Pack<T>, B> && std::is_arithmetic_v<T>      \
  PARTICLEBENCH_INLINE Pack<T>& operator op##=(Pack<T>& a, B b) { \
    return a = a op b;                                            \
  }

PARTICLEBENCH_COMPOUND_(+, PackOperands)
PARTICLEBENCH_COMPOUND_(-, PackOperands)
PARTICLEBENCH_COMPOUND_(*, PackOperands)
PARTICLEBENCH_COMPOUND_(/, PackOperands)
PARTICLEBENCH_COMPOUND_(%, IntegerOperands)
PARTICLEBENCH_COMPOUND_(&, IntegerOperands)
PARTICLEBENCH_COMPOUND_(|, IntegerOperands)
PARTICLEBENCH_COMPOUND_(^, IntegerOperands)
PARTICLEBENCH_COMPOUND_(<<, IntegerOperands)
PARTICLEBENCH_COMPOUND_(>>, IntegerOperands)

#define PARTICLEBENCH_STEP_OPERATOR_(op, by)                              \
  template <class T>                                                      \
  PARTICLEBENCH_INLINE Pack<T>& operator op(Pack<T>& a) {                 \
    return a += by;                                                       \
  }                                                                       \
  template <class T>                                                      \
  PARTICLEBENCH_INLINE Pack<T> operator op(Pack<T>& a, int /*postfix*/) { \
    const Pack<T> before = a;                                             \
    a += by;                                                              \
    return before;                                                        \
  }

PARTICLEBENCH_STEP_OPERATOR_(++, 1)
PARTICLEBENCH_STEP_OPERATOR_(--, -1)

// NOLINTEND(bugprone-macro-parentheses)

// Only bools may go into a Mask, since `a & b` is one here and an int for a lone particle.
PARTICLEBENCH_INLINE Mask& operator&=(Mask& a, const Mask& b) { return a = a & b; }
PARTICLEBENCH_INLINE Mask& operator|=(Mask& a, const Mask& b) { return a = a | b; }
PARTICLEBENCH_INLINE Mask& operator^=(Mask& a, const Mask& b) { return a = a ^ b; }

template <ArithmeticPack A>
PARTICLEBENCH_INLINE Pack<Promoted<A>> operator+(const A& a) {
  return Pack<Promoted<A>>(a);
}

// Subtracting from -0 turns either zero into the other.
template <ArithmeticPack A>
PARTICLEBENCH_INLINE auto operator-(const A& a) {
  if constexpr (std::same_as<A, Pack<float>>) {
    return A(PARTICLEBENCH_REINTERPRET(
        float, PARTICLEBENCH_REINTERPRET(std::int32_t, a.lanes) ^ splat<std::int32_t>(INT32_MIN)));
  } else {
    return -Promoted<A>{0} - a;
  }
}

template <ArithmeticPack A>
  requires std::integral<Promoted<A>>
PARTICLEBENCH_INLINE auto operator~(const A& a) {
  return a ^ ~Promoted<A>{0};
}

template <ArithmeticPack A>
PARTICLEBENCH_INLINE Mask operator!(const A& a) {
  return Mask(~lanes_as<bool>(a));
}

template <class A, class B>
  requires AnyPack<A> || AnyPack<B>
Mask operator&&(const A& /*a*/, const B& /*b*/) {
  explain<refusal<Refusal::short_circuit, A>>();
  return {};
}

template <class A, class B>
  requires AnyPack<A> || AnyPack<B>
Mask operator||(const A& /*a*/, const B& /*b*/) {
  explain<refusal<Refusal::short_circuit, A>>();
  return {};
}

template <class A>
  requires AnyPack<A> || is_only_listed_fields<std::remove_const_t<A>>
A* operator&(A& /*pack*/) {
  explain<refusal<Refusal::address, A>>();
  return nullptr;
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
