// Registers on Highway, for every compiler and CPU that registers_builtin.hpp does not serve. That
// file says what each of these does.
#pragma once

// Highway takes AES and CLMUL to be part of SSE4 and AVX2, and falls back to SSSE3 without them.
#if (!defined(__AES__) || !defined(__PCLMUL__)) && !defined(HWY_DISABLE_PCLMUL_AES)
#define HWY_DISABLE_PCLMUL_AES
#endif
// Without this, Highway 1.0 refuses to compile for a CPU that has all of that target's features.
#if defined(__AVX512VBMI2__) && defined(__AVXVNNI__) && !defined(HWY_WANT_AVX3_DL)
#define HWY_WANT_AVX3_DL
#endif
// Vectors of unknown size cannot be members of a struct.
#if (defined(__ARM_FEATURE_SVE) || defined(__riscv_vector)) && !defined(HWY_DISABLED_TARGETS)
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#include <hwy/highway.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "particlebench/detail/base/compiler.hpp"

#define PARTICLEBENCH_TARGET HWY_NAMESPACE

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

namespace hn = hwy::HWY_NAMESPACE;

inline const char* target_name() { return hwy::TargetName(HWY_STATIC_TARGET); }

template <class T>
using Tag = hn::CappedTag<T, 16>;

inline constexpr std::size_t pack_lanes = hn::MaxLanes(Tag<float>{});

template <class T>
struct Register {
  hn::Vec<Tag<T>> raw;
};
using Floats = Register<float>;
using Conditions = Register<std::int32_t>;

// For what Highway 1.0 has no operation for.
template <class To, class From>
Register<To> map_lanes(const Register<From>& a, const Register<From>& b, auto combine) {
  From left[pack_lanes];
  From right[pack_lanes];
  To result[pack_lanes];
  hn::StoreU(a.raw, Tag<From>{}, left);
  hn::StoreU(b.raw, Tag<From>{}, right);
  for (std::size_t i = 0; i < pack_lanes; ++i) result[i] = combine(left[i], right[i]);
  return {hn::LoadU(Tag<To>{}, result)};
}

template <class T>
PARTICLEBENCH_INLINE Conditions conditions_of(hn::Mask<Tag<T>> mask) {
  return {hn::BitCast(Tag<std::int32_t>{}, hn::VecFromMask(Tag<T>{}, mask))};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
#define PARTICLEBENCH_REGISTER_OPERATOR_(op, ...)                                     \
  template <class T>                                                                  \
  PARTICLEBENCH_INLINE auto operator op(const Register<T>& a, const Register<T>& b) { \
    return __VA_ARGS__;                                                               \
  }                                                                                   \
  template <class T>                                                                  \
  PARTICLEBENCH_INLINE auto operator op(const Register<T>& a, T b) {                  \
    return a op Register<T>{hn::Set(Tag<T>{}, b)};                                    \
  }                                                                                   \
  template <class T>                                                                  \
  PARTICLEBENCH_INLINE auto operator op(T a, const Register<T>& b) {                  \
    return Register<T>{hn::Set(Tag<T>{}, a)} op b;                                    \
  }
#define PARTICLEBENCH_LANE_BY_LANE_(op) map_lanes<T>(a, b, [](T x, T y) { return x op y; })

PARTICLEBENCH_REGISTER_OPERATOR_(+, Register<T>{hn::Add(a.raw, b.raw)})
PARTICLEBENCH_REGISTER_OPERATOR_(-, Register<T>{hn::Sub(a.raw, b.raw)})
PARTICLEBENCH_REGISTER_OPERATOR_(*, Register<T>{hn::Mul(a.raw, b.raw)})
PARTICLEBENCH_REGISTER_OPERATOR_(&, Register<T>{hn::And(a.raw, b.raw)})
PARTICLEBENCH_REGISTER_OPERATOR_(|, Register<T>{hn::Or(a.raw, b.raw)})
PARTICLEBENCH_REGISTER_OPERATOR_(^, Register<T>{
                                        hn::Xor(a.raw, b.raw)})
PARTICLEBENCH_REGISTER_OPERATOR_(/, PARTICLEBENCH_LANE_BY_LANE_(/))
PARTICLEBENCH_REGISTER_OPERATOR_(%, PARTICLEBENCH_LANE_BY_LANE_(%))
PARTICLEBENCH_REGISTER_OPERATOR_(<<, PARTICLEBENCH_LANE_BY_LANE_(<<))
PARTICLEBENCH_REGISTER_OPERATOR_(>>, PARTICLEBENCH_LANE_BY_LANE_(>>))
PARTICLEBENCH_REGISTER_OPERATOR_(==, conditions_of<T>(hn::Eq(a.raw, b.raw)))
PARTICLEBENCH_REGISTER_OPERATOR_(!=, conditions_of<T>(hn::Not(hn::Eq(a.raw, b.raw))))
PARTICLEBENCH_REGISTER_OPERATOR_(<, conditions_of<T>(hn::Lt(a.raw, b.raw)))
PARTICLEBENCH_REGISTER_OPERATOR_(>, b < a)
PARTICLEBENCH_REGISTER_OPERATOR_(<=, (a < b) | (a == b))
PARTICLEBENCH_REGISTER_OPERATOR_(>=, b <= a)

#define PARTICLEBENCH_REINTERPRET(T, lanes) (Register<T>{hn::BitCast(Tag<T>{}, (lanes).raw)})
#define PARTICLEBENCH_CONVERT(T, lanes) convert_lanes<T>(lanes)
#define PARTICLEBENCH_BLEND(condition, yes, no) blend(condition, yes, no)
#define PARTICLEBENCH_CHOOSE(comparison, yes, no) blend(comparison, yes, no)
#define PARTICLEBENCH_LESSER(a, b) blend((a) < (b), a, b)
#define PARTICLEBENCH_GREATER(a, b) blend((a) > (b), a, b)
#define PARTICLEBENCH_COPY_REGISTER(to, from) \
  PARTICLEBENCH_MEMCPY(static_cast<void*>(to), from, sizeof(Floats))
// NOLINTEND(bugprone-macro-parentheses)

// 32-bit Arm's NEON can only estimate a quotient or a root.
#if HWY_ARCH_ARM && !HWY_ARCH_ARM_A64
inline Floats square_root(const Floats& x) {
  return map_lanes<float>(x, x, [](float lane, float /*same*/) { return std::sqrt(lane); });
}
#else
PARTICLEBENCH_INLINE Floats operator/(const Floats& a, const Floats& b) {
  return {hn::Div(a.raw, b.raw)};
}

PARTICLEBENCH_INLINE Floats square_root(const Floats& x) { return {hn::Sqrt(x.raw)}; }
#endif

template <class T>
PARTICLEBENCH_INLINE Register<T> operator<<(const Register<T>& a, short bits) {
  return {hn::ShiftLeftSame(a.raw, bits)};
}

template <class T>
PARTICLEBENCH_INLINE Register<T> operator>>(const Register<T>& a, short bits) {
  return {hn::ShiftRightSame(a.raw, bits)};
}

template <class T>
PARTICLEBENCH_INLINE Register<T> operator~(const Register<T>& a) {
  return {hn::Not(a.raw)};
}

template <class T>
PARTICLEBENCH_INLINE Register<T> splat(T number) {
  return {hn::Set(Tag<T>{}, number)};
}

template <class To, class From>
PARTICLEBENCH_INLINE Register<To> convert_lanes(const Register<From>& from) {
  if constexpr (std::is_integral_v<From> == std::is_integral_v<To>) {
    return PARTICLEBENCH_REINTERPRET(To, from);
  } else if constexpr (std::is_signed_v<From> && std::is_signed_v<To>) {
    return {hn::ConvertTo(Tag<To>{}, from.raw)};
  } else {
    return map_lanes<To>(from, from, [](From x, From /*same*/) { return static_cast<To>(x); });
  }
}

template <class T>
PARTICLEBENCH_INLINE Register<T> blend(const Conditions& condition, const Register<T>& yes,
                                       const Register<T>& no) {
  return {hn::IfThenElse(hn::MaskFromVec(hn::BitCast(Tag<T>{}, condition.raw)), yes.raw, no.raw)};
}

PARTICLEBENCH_INLINE std::uint64_t bit_for_each_lane(const Conditions& condition) {
  std::uint8_t bytes[8]{};
  hn::StoreMaskBits(Tag<std::int32_t>{}, hn::MaskFromVec(condition.raw), bytes);
  return bytes[0] | std::uint64_t{bytes[1]} << 8;
}

// The sign is for -0, which some of Highway's targets lose.
PARTICLEBENCH_INLINE Floats round_down(const Floats& x) {
  return {hn::CopySign(hn::Floor(x.raw), x.raw)};
}

template <int Half, class T>
PARTICLEBENCH_INLINE Register<T> interleave(const Register<T>& a, const Register<T>& b) {
  if constexpr (Half == 0) {
    return {InterleaveLower(Tag<T>{}, a.raw, b.raw)};
  } else {
    return {InterleaveUpper(Tag<T>{}, a.raw, b.raw)};
  }
}

template <class D>
PARTICLEBENCH_INLINE hn::Vec<D> load_groups(D tag, const auto& structs, std::size_t first,
                                            std::size_t offset) {
  if constexpr (hn::MaxLanes(D{}) <= 4) {
    float words[4];
    PARTICLEBENCH_MEMCPY(words, structs[first] + offset, sizeof words);
    return hn::LoadU(tag, words);
  } else {
    const hn::Half<D> half;
    return Combine(tag, load_groups(half, structs, first + hn::MaxLanes(half), offset),
                   load_groups(half, structs, first, offset));
  }
}

PARTICLEBENCH_INLINE Floats load_fours(const auto& structs, std::size_t first, std::size_t offset) {
  return {load_groups(Tag<float>{}, structs, first, offset)};
}

PARTICLEBENCH_INLINE void store_four(const Floats& lanes, std::size_t group, void* to) {
  float words[pack_lanes < 4 ? 4 : pack_lanes];
  hn::StoreU(lanes.raw, Tag<float>{}, words);
  PARTICLEBENCH_MEMCPY(to, words + 4 * group, 4 * sizeof(float));
}

inline constexpr std::size_t permute_lanes = pack_lanes < 8 ? pack_lanes : 8;

PARTICLEBENCH_INLINE void permute(const void* from, const std::int32_t* order, float* to) {
  const hn::CappedTag<float, 8> tag;
  float words[permute_lanes];
  PARTICLEBENCH_MEMCPY(words, from, sizeof words);
  hn::StoreU(hn::TableLookupLanes(hn::LoadU(tag, words), hn::SetTableIndices(tag, order)), tag, to);
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
