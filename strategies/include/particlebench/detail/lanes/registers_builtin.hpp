// Registers on GCC's and Clang's vector types, for x86, 64-bit Arm and WebAssembly. Unlike
// Highway 1.0, these use SSE2 on plain x86-64 and AVX2 on a bare -mavx2, and cost no calls in a
// debug build.
#pragma once

#include <cstddef>
#include <cstdint>

#include "particlebench/detail/base/compiler.hpp"

// The names are Highway's, which result files use.
#if defined(__aarch64__)
#include <arm_neon.h>
#define PARTICLEBENCH_TARGET on_NEON
#define PARTICLEBENCH_LANES 4
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define PARTICLEBENCH_TARGET on_WASM
#define PARTICLEBENCH_LANES 4
#elif defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#include <immintrin.h>
#define PARTICLEBENCH_TARGET on_AVX3
#define PARTICLEBENCH_LANES 16
#elif defined(__AVX2__)
#include <immintrin.h>
#define PARTICLEBENCH_TARGET on_AVX2
#define PARTICLEBENCH_LANES 8
#elif defined(__SSE4_1__)
#include <smmintrin.h>
#define PARTICLEBENCH_TARGET on_SSE4
#define PARTICLEBENCH_LANES 4
#elif defined(__SSSE3__)
#include <emmintrin.h>
#define PARTICLEBENCH_TARGET on_SSSE3
#define PARTICLEBENCH_LANES 4
#else
#include <emmintrin.h>
#define PARTICLEBENCH_TARGET on_SSE2
#define PARTICLEBENCH_LANES 4
#endif

#define PARTICLEBENCH_QUOTE_(text) #text
#define PARTICLEBENCH_NAME_OF_(macro) PARTICLEBENCH_QUOTE_(macro)

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

inline const char* target_name() { return &PARTICLEBENCH_NAME_OF_(PARTICLEBENCH_TARGET)[3]; }

inline constexpr std::size_t pack_lanes = PARTICLEBENCH_LANES;

template <class T>
struct VectorOf {
  using Type [[gnu::vector_size(pack_lanes * sizeof(T))]] = T;
};

// It has a number's operators, and takes a number on either side of them. A comparison gives a
// Register<int32_t> of all ones or all zeros.
template <class T>
using Register = typename VectorOf<T>::Type;
using Floats = Register<float>;
using Conditions = Register<std::int32_t>;

// For memory of any type. They are structs because GCC 12 drops may_alias from a cast between two
// vector types, and then miscompiles.
struct [[gnu::packed, gnu::may_alias]] AnyWords {
  Floats lanes;
};
struct [[gnu::packed, gnu::may_alias]] FourWords {
  using Four [[gnu::vector_size(16)]] = float;
  Four lanes;
};

template <class T>
PARTICLEBENCH_INLINE Register<T> splat(T number) {
#if PARTICLEBENCH_LANES == 4
  return Register<T>{number, number, number, number};
#elif PARTICLEBENCH_LANES == 8
  return Register<T>{number, number, number, number, number, number, number, number};
#else
  return Register<T>{number, number, number, number, number, number, number, number,
                     number, number, number, number, number, number, number, number};
#endif
}

// Macros, since in a debug build even an inlined call copies its operands.
#define PARTICLEBENCH_REINTERPRET(T, lanes) ((Register<T>)(lanes))
#define PARTICLEBENCH_CONVERT(T, lanes) __builtin_convertvector(lanes, Register<T>)
// Only the sign is tested, which a blend instruction does by itself.
#define PARTICLEBENCH_BLEND(condition, yes, no) ((condition) < 0 ? (yes) : (no))
// The same, where the condition is a comparison written in place.
#define PARTICLEBENCH_CHOOSE(comparison, yes, no) ((comparison) ? (yes) : (no))
#define PARTICLEBENCH_COPY_REGISTER(to, from) \
  (reinterpret_cast<AnyWords*>(to)->lanes = reinterpret_cast<const AnyWords*>(from)->lanes)

PARTICLEBENCH_INLINE std::uint64_t bit_for_each_lane(Conditions condition) {
#if defined(__aarch64__)
  return vaddvq_u32((uint32x4_t)(condition & Conditions{1, 2, 4, 8}));
#elif defined(__wasm_simd128__)
  return wasm_i32x4_bitmask((v128_t)condition);
#elif PARTICLEBENCH_LANES == 16
  return _mm512_movepi32_mask((__m512i)condition);
#elif PARTICLEBENCH_LANES == 8
  return static_cast<unsigned>(_mm256_movemask_ps((__m256)condition));
#else
  return static_cast<unsigned>(_mm_movemask_ps((__m128)condition));
#endif
}

// a < b ? a : b and a > b ? a : b, which are x86's min and max exactly.
#if defined(__aarch64__) || defined(__wasm_simd128__)
#define PARTICLEBENCH_LESSER(a, b) ((a) < (b) ? (a) : (b))
#define PARTICLEBENCH_GREATER(a, b) ((a) > (b) ? (a) : (b))
#elif PARTICLEBENCH_LANES == 16
#define PARTICLEBENCH_LESSER(a, b) _mm512_maskz_min_ps(0xffff, a, b)
#define PARTICLEBENCH_GREATER(a, b) _mm512_maskz_max_ps(0xffff, a, b)
#elif PARTICLEBENCH_LANES == 8
#define PARTICLEBENCH_LESSER(a, b) __builtin_ia32_minps256(a, b)
#define PARTICLEBENCH_GREATER(a, b) __builtin_ia32_maxps256(a, b)
#else
#define PARTICLEBENCH_LESSER(a, b) __builtin_ia32_minps(a, b)
#define PARTICLEBENCH_GREATER(a, b) __builtin_ia32_maxps(a, b)
#endif

PARTICLEBENCH_INLINE Floats square_root(Floats x) {
#if defined(__aarch64__)
  return vsqrtq_f32(x);
#elif defined(__wasm_simd128__)
  return (Floats)wasm_f32x4_sqrt((v128_t)x);
#elif PARTICLEBENCH_LANES == 16
  return _mm512_maskz_sqrt_ps(0xffff, x);  // GCC 12 warns about the unmasked form
#elif PARTICLEBENCH_LANES == 8
  return _mm256_sqrt_ps(x);
#else
  return _mm_sqrt_ps(x);
#endif
}

PARTICLEBENCH_INLINE Floats round_down(Floats x) {
#if defined(__aarch64__)
  return vrndmq_f32(x);
#elif defined(__wasm_simd128__)
  return (Floats)wasm_f32x4_floor((v128_t)x);
#elif PARTICLEBENCH_LANES == 16
  return _mm512_maskz_roundscale_ps(0xffff, x, _MM_FROUND_FLOOR);
#elif PARTICLEBENCH_LANES == 8
  return _mm256_floor_ps(x);
#elif defined(__SSE4_1__)
  return _mm_floor_ps(x);
#else
  const Conditions sign = (Conditions)x & INT32_MIN;
  const Floats cut = _mm_cvtepi32_ps(_mm_cvttps_epi32(x));
  const Floats lower = cut + __builtin_convertvector(cut > x, Floats);
  // From 2^23 up every float is whole. The sign is for -0.
  return (Floats)((Conditions)x ^ sign) < 0x1p23F ? (Floats)((Conditions)lower | sign) : x;
#endif
}

// Within each group of four lanes: a0 b0 a1 b1 for Half 0, and a2 b2 a3 b3 for Half 1.
template <int Half>
PARTICLEBENCH_INLINE Floats interleave(Floats a, Floats b) {
#if defined(__aarch64__)
  return Half == 0 ? vzip1q_f32(a, b) : vzip2q_f32(a, b);
#elif defined(__wasm_simd128__)
  return __builtin_shufflevector(a, b, 2 * Half, 2 * Half + 4, 2 * Half + 1, 2 * Half + 5);
#elif PARTICLEBENCH_LANES == 16
  return Half == 0 ? _mm512_maskz_unpacklo_ps(0xffff, a, b)
                   : _mm512_maskz_unpackhi_ps(0xffff, a, b);
#elif PARTICLEBENCH_LANES == 8
  return Half == 0 ? _mm256_unpacklo_ps(a, b) : _mm256_unpackhi_ps(a, b);
#else
  return Half == 0 ? _mm_unpacklo_ps(a, b) : _mm_unpackhi_ps(a, b);
#endif
}

// Lanes 4 * group to 4 * group + 3 come from structs[first + 4 * group] + offset.
PARTICLEBENCH_INLINE Floats load_fours(const auto& structs, std::size_t first, std::size_t offset) {
  const auto four = [&](std::size_t group) PARTICLEBENCH_INLINE_LAMBDA {
    return reinterpret_cast<const FourWords*>(structs[first + 4 * group] + offset)->lanes;
  };
#if PARTICLEBENCH_LANES == 16
  const __m512 low = _mm512_insertf32x4(_mm512_maskz_broadcast_f32x4(0xffff, four(0)), four(1), 1);
  return _mm512_insertf32x4(_mm512_insertf32x4(low, four(2), 2), four(3), 3);
#elif PARTICLEBENCH_LANES == 8
  return _mm256_insertf128_ps(_mm256_castps128_ps256(four(0)), four(1), 1);
#else
  return four(0);
#endif
}

// Stores lanes 4 * group to 4 * group + 3.
PARTICLEBENCH_INLINE void store_four(const Floats& lanes, std::size_t group, void* to) {
  static_cast<FourWords*>(to)->lanes = reinterpret_cast<const FourWords*>(&lanes)[group].lanes;
}

// Each lane takes the number that its index names, in one instruction.
#if PARTICLEBENCH_LANES >= 8
#define PARTICLEBENCH_PICKS_AMONG_EIGHT
PARTICLEBENCH_INLINE Floats pick_among(const float (&eight)[8], Conditions index) {
#if PARTICLEBENCH_LANES == 16
  return _mm512_maskz_permutexvar_ps(0xffff, (__m512i)index,
                                     _mm512_maskz_broadcast_f32x8(0xffff, _mm256_loadu_ps(eight)));
#else
  return _mm256_permutevar8x32_ps(_mm256_loadu_ps(eight), (__m256i)index);
#endif
}
#endif

inline constexpr std::size_t permute_lanes = pack_lanes < 8 ? pack_lanes : 8;

// to[i] = from[order[i]], for permute_lanes words.
PARTICLEBENCH_INLINE void permute(const void* from, const std::int32_t* order, float* to) {
#if PARTICLEBENCH_LANES >= 8
  const __m256i indices = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(order));
  _mm256_storeu_ps(
      to, _mm256_permutevar8x32_ps(_mm256_loadu_ps(static_cast<const float*>(from)), indices));
#else
  const auto indices = (Conditions) reinterpret_cast<const FourWords*>(order)->lanes;
  const Floats words = static_cast<const FourWords*>(from)->lanes;
#ifdef __clang__
  reinterpret_cast<FourWords*>(to)->lanes = __builtin_shufflevector(words, indices);
#else
  reinterpret_cast<FourWords*>(to)->lanes = __builtin_shuffle(words, indices);
#endif
#endif
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
