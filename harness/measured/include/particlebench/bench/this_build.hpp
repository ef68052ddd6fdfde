// One source of each program includes this. It has the strategies' flags, so the compiler's own
// macros tell the truth about them.
#pragma once

#include <string_view>

#include "particlebench/bench/registry.hpp"
#include "particlebench/detail/lanes/target.hpp"

namespace particlebench::bench {

namespace os {
extern const char* const required_instructions;
}

constinit const char* const os::required_instructions =
    ""
#ifdef __SSSE3__
    "ssse3 "
#endif
#ifdef __SSE4_2__
    "sse4.2 "
#endif
#ifdef __POPCNT__
    "popcnt "
#endif
#ifdef __AVX__
    "avx "
#endif
#ifdef __AVX2__
    "avx2 "
#endif
#ifdef __FMA__
    "fma "
#endif
#ifdef __BMI2__
    "bmi2 "
#endif
#ifdef __AVX512F__
    "avx512f "
#endif
#ifdef __AVX512VL__
    "avx512vl "
#endif
#ifdef __AVX512BW__
    "avx512bw "
#endif
#ifdef __AVX512DQ__
    "avx512dq "
#endif
#ifdef __AVX512VBMI__
    "avx512vbmi "
#endif
#ifdef __AVX512VBMI2__
    "avx512vbmi2 "
#endif
#ifdef __AVX512VPOPCNTDQ__
    "avx512vpopcntdq "
#endif
#ifdef __ARM_FEATURE_ATOMICS
    "atomics "
#endif
#ifdef __ARM_FEATURE_SVE
    "sve "
#endif
#ifdef __ARM_NEON
    "neon "
#endif
#ifdef __ARM_FEATURE_FMA
    "vfpv4 "
#endif
    ;

#define PARTICLEBENCH_DOTTED_(major, minor, patch) #major "." #minor "." #patch
#define PARTICLEBENCH_VERSION_(major, minor, patch) PARTICLEBENCH_DOTTED_(major, minor, patch)

constexpr BuildFacts facts_of_this_build(const char* flags, const BuildKit* kit) {
  BuildFacts facts{.flags = flags, .simd = [] { return simd_target_name(); }, .kit = kit};
#if defined(__apple_build_version__)
  facts.compiler =
      "AppleClang " PARTICLEBENCH_VERSION_(__clang_major__, __clang_minor__, __clang_patchlevel__);
#elif defined(__clang__)
  facts.compiler =
      "Clang " PARTICLEBENCH_VERSION_(__clang_major__, __clang_minor__, __clang_patchlevel__);
#elif defined(__GNUC__)
  facts.compiler = "GCC " PARTICLEBENCH_VERSION_(__GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__);
#else
  facts.compiler = "MSVC " PARTICLEBENCH_VERSION_(_MSC_VER, _MSC_FULL_VER, _MSC_BUILD);
  // It has no macro for this, and obeys the last of its /O flags.
  const std::string_view all = flags;
  for (std::size_t at = all.find("/O"); at != all.npos; at = all.find("/O", at + 1)) {
    if (all[at + 2] != 'b') facts.optimised = all[at + 2] != 'd';
  }
#endif
#ifdef __OPTIMIZE__
  facts.optimised = true;
#endif
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
  facts.fast_math = true;
#endif
  return facts;
}

}  // namespace particlebench::bench
