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

#define PARTICLEBENCH_TEXT_(value) #value
#define PARTICLEBENCH_SET_(name, macro) name "=" PARTICLEBENCH_TEXT_(macro) " "
// clang-format off
constinit const char* const os::required_instructions =
    PARTICLEBENCH_SET_("ssse3", __SSSE3__) PARTICLEBENCH_SET_("sse4.2", __SSE4_2__)
    PARTICLEBENCH_SET_("popcnt", __POPCNT__) PARTICLEBENCH_SET_("avx", __AVX__)
    PARTICLEBENCH_SET_("avx2", __AVX2__) PARTICLEBENCH_SET_("fma", __FMA__)
    PARTICLEBENCH_SET_("bmi2", __BMI2__) PARTICLEBENCH_SET_("avx512f", __AVX512F__)
    PARTICLEBENCH_SET_("avx512vl", __AVX512VL__) PARTICLEBENCH_SET_("avx512bw", __AVX512BW__)
    PARTICLEBENCH_SET_("avx512dq", __AVX512DQ__) PARTICLEBENCH_SET_("avx512vbmi", __AVX512VBMI__)
    PARTICLEBENCH_SET_("avx512vbmi2", __AVX512VBMI2__)
    PARTICLEBENCH_SET_("avx512vpopcntdq", __AVX512VPOPCNTDQ__)
    PARTICLEBENCH_SET_("atomics", __ARM_FEATURE_ATOMICS) PARTICLEBENCH_SET_("sve", __ARM_FEATURE_SVE)
    PARTICLEBENCH_SET_("neon", __ARM_NEON) PARTICLEBENCH_SET_("vfpv4", __ARM_FEATURE_FMA);
// clang-format on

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
