// All that the library asks of GCC, Clang or MSVC beyond standard C++, but for the SIMD registers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// Evaluates an expression for each element of a parameter pack. Clang refuses a long fold.
#define PARTICLEBENCH_EXPAND(expression)                                             \
  do {                                                                               \
    [[maybe_unused]] const char each[]{0, (static_cast<void>(expression), '\0')...}; \
  } while (false)

#if (defined(__GNUC__) || defined(__clang__)) && !defined(PARTICLEBENCH_AS_MSVC)
#define PARTICLEBENCH_GNU_
// Inlined in a debug build too, so it costs no call and leaves no copy for the linker to share.
// Without that, a sanitised build compiles faster, and a debug build runs slower.
#ifndef PARTICLEBENCH_NO_FORCED_INLINE
#define PARTICLEBENCH_INLINE [[gnu::always_inline]] inline
#define PARTICLEBENCH_INLINE_LAMBDA __attribute__((always_inline))
#else
#define PARTICLEBENCH_INLINE inline
#define PARTICLEBENCH_INLINE_LAMBDA
#endif
// Clang's is one call deep.
#ifndef PARTICLEBENCH_FLATTEN
#define PARTICLEBENCH_FLATTEN [[gnu::flatten]]
#endif
#define PARTICLEBENCH_NOINLINE [[gnu::noinline]]
#define PARTICLEBENCH_COLD [[gnu::cold]]
// A fortified or freestanding build makes std::memcpy a call, which keeps packs out of registers.
#define PARTICLEBENCH_MEMCPY __builtin_memcpy
#define PARTICLEBENCH_PRAGMA(text) _Pragma(#text)
#define PARTICLEBENCH_UNROLL_BY(steps) PARTICLEBENCH_PRAGMA(GCC unroll steps)
#ifdef __clang__
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS
#define PARTICLEBENCH_KEEP_LOOP
// Clang does not always say that it may regroup sums, so a block that minds begins with this.
#define PARTICLEBENCH_NO_REGROUPING PARTICLEBENCH_PRAGMA(clang fp reassociate(off))
#else
// Clang's form of this warns when it cannot vectorise. It checks for overlap at run time instead.
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS PARTICLEBENCH_PRAGMA(GCC ivdep)
// GCC vectorises a loop more surely than its unrolled body.
#define PARTICLEBENCH_KEEP_LOOP PARTICLEBENCH_UNROLL_BY(1)
#endif
#define PARTICLEBENCH_IGNORE_WARNING(name)  \
  PARTICLEBENCH_PRAGMA(GCC diagnostic push) \
  PARTICLEBENCH_PRAGMA(GCC diagnostic ignored name)
#define PARTICLEBENCH_RESTORE_WARNINGS PARTICLEBENCH_PRAGMA(GCC diagnostic pop)
#else
#include <intrin.h>
#define PARTICLEBENCH_INLINE __forceinline
#define PARTICLEBENCH_INLINE_LAMBDA [[msvc::forceinline]]
#define PARTICLEBENCH_FLATTEN [[msvc::flatten]]
#define PARTICLEBENCH_NOINLINE __declspec(noinline)
#define PARTICLEBENCH_COLD
#define PARTICLEBENCH_MEMCPY std::memcpy
#define PARTICLEBENCH_UNROLL_BY(steps)
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS __pragma(loop(ivdep))
#define PARTICLEBENCH_KEEP_LOOP
#define PARTICLEBENCH_IGNORE_WARNING(name)
#define PARTICLEBENCH_RESTORE_WARNINGS
#endif

#ifndef PARTICLEBENCH_NO_REGROUPING
#define PARTICLEBENCH_NO_REGROUPING
#endif

// All three compilers spell these alike. std::bit_cast would be a call in a debug build, and
// Microsoft's offsetof is no constant expression.
#define PARTICLEBENCH_OFFSETOF __builtin_offsetof
#define PARTICLEBENCH_RESTRICT __restrict
#define PARTICLEBENCH_BIT_CAST __builtin_bit_cast
#define PARTICLEBENCH_ADDRESS_OF __builtin_addressof

// For a loop of known length. -O2 would keep the loop, and so keep its data out of registers.
#define PARTICLEBENCH_UNROLL PARTICLEBENCH_UNROLL_BY(64)
// offsetof works for any trivially copyable struct, though only some are promised it.
#define PARTICLEBENCH_ALLOW_OFFSETOF PARTICLEBENCH_IGNORE_WARNING("-Winvalid-offsetof")
// GCC suspects a template's friend that is no template of being a mistake.
#ifdef __clang__
#define PARTICLEBENCH_ALLOW_PLAIN_FRIEND PARTICLEBENCH_IGNORE_WARNING("-Wundefined-inline")
#else
#define PARTICLEBENCH_ALLOW_PLAIN_FRIEND PARTICLEBENCH_IGNORE_WARNING("-Wnon-template-friend")
#endif

namespace particlebench::detail {

// Whether the optimiser may regroup a sum of floats, as under -ffast-math.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST)
inline constexpr bool may_regroup_sums = true;
#else
inline constexpr bool may_regroup_sums = false;
#endif

// Whether a pack's floats may be rounded otherwise than a lone particle's, as by a fused
// multiply-add. MSVC does not say when it fuses, nor Clang's optimiser when it regroups.
#if defined(__FMA__) || defined(__FP_FAST_FMAF) || defined(__RECIPROCAL_MATH__) || \
    defined(__AVX2__) || !(defined(__SSE2_MATH__) || defined(_M_X64)) ||           \
    (defined(__clang__) && defined(__OPTIMIZE__))
constexpr bool may_round_otherwise = true;
#else
constexpr bool may_round_otherwise = may_regroup_sums;
#endif

// Whether every pack is compared with its lone particles. MSVC tells only that a build is for
// debugging.
#if defined(PARTICLEBENCH_CHECK)
constexpr bool checks_packs = 1 - PARTICLEBENCH_CHECK - 1 != 0;  // it may be empty
#elif defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(__clang__) && !defined(_DEBUG))
constexpr bool checks_packs = false;
#else
constexpr bool checks_packs = true;
#endif

// A hint, so the address may lie beyond its object. `Far` asks only for the second cache, which can
// wait for more lines at once.
template <bool Far = false>
PARTICLEBENCH_INLINE void prefetch(const void* address, std::size_t bytes_on = 0) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its object
  auto* const ahead = reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(address) + bytes_on);
#if defined(PARTICLEBENCH_GNU_)
  __builtin_prefetch(ahead, 0, Far ? 2 : 3);
#elif defined(_M_ARM64)
  __prefetch(ahead);
#else
  _mm_prefetch(ahead, Far ? _MM_HINT_T1 : _MM_HINT_T0);
#endif
}

inline constexpr std::size_t memory_page_bytes = 4096;
// About as many as a processor remembers the addresses of, in each of two arrays.
inline constexpr std::size_t most_pages_to_touch = 512;

// Only the start of an array, since the hardware follows a long one by itself.
PARTICLEBENCH_INLINE void read_start(const void* first, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes && at < memory_page_bytes; at += 64) prefetch(first, at);
}

// A cold page's address takes longer to look up than its first line does to arrive, and the
// processor can look up several at once.
PARTICLEBENCH_INLINE void touch_pages(const void* first, std::size_t bytes) {
  for (std::size_t page = 0; page * memory_page_bytes < bytes && page < most_pages_to_touch; ++page)
    prefetch<true>(first, page * memory_page_bytes);
}

}  // namespace particlebench::detail
