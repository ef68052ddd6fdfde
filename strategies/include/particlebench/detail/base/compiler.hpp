// All that the library asks of GCC, Clang or MSVC beyond standard C++, but for the SIMD registers.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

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
#ifndef PARTICLEBENCH_FLATTEN
#define PARTICLEBENCH_FLATTEN [[gnu::flatten]]
#endif
#define PARTICLEBENCH_NOINLINE [[gnu::noinline]]
#define PARTICLEBENCH_COLD [[gnu::cold]]
// Whether the optimiser has worked the value out. It is always right to say no.
#define PARTICLEBENCH_IS_KNOWN(value) __builtin_constant_p(value)
// Link-time optimisation may then assume nothing of who writes the variable.
#define PARTICLEBENCH_USED [[gnu::used]]
#define PARTICLEBENCH_WRITES_NOTHING [[gnu::pure]]
#define PARTICLEBENCH_PRAGMA(text) _Pragma(#text)
#define PARTICLEBENCH_UNROLL_BY(steps) PARTICLEBENCH_PRAGMA(GCC unroll steps)
#ifdef __clang__
// Its flatten is one call deep.
#define PARTICLEBENCH_FLATTEN_DEEPLY
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS
#define PARTICLEBENCH_KEEP_LOOP
// Clang does not always say that it may regroup sums, so a block that minds begins with this.
#define PARTICLEBENCH_NO_REGROUPING PARTICLEBENCH_PRAGMA(clang fp reassociate(off))
#else
#define PARTICLEBENCH_FLATTEN_DEEPLY [[gnu::flatten]]
// Clang's form of this warns when it cannot vectorise. It checks for overlap at run time instead.
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS PARTICLEBENCH_PRAGMA(GCC ivdep)
// GCC vectorises a loop more surely than its unrolled body.
#define PARTICLEBENCH_KEEP_LOOP PARTICLEBENCH_UNROLL_BY(1)
#endif
#define PARTICLEBENCH_ASSUME(fact) \
  if (!(fact)) __builtin_unreachable()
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
#define PARTICLEBENCH_IS_KNOWN(value) (static_cast<void>(value), false)
#define PARTICLEBENCH_USED
#define PARTICLEBENCH_FLATTEN_DEEPLY
#define PARTICLEBENCH_WRITES_NOTHING
#define PARTICLEBENCH_UNROLL_BY(steps)
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS __pragma(loop(ivdep))
#define PARTICLEBENCH_KEEP_LOOP
#define PARTICLEBENCH_ASSUME(fact) __assume(fact)
#define PARTICLEBENCH_IGNORE_WARNING(name)
#define PARTICLEBENCH_RESTORE_WARNINGS
#endif

// Microsoft's ABI ignores the standard attribute.
#ifdef _MSC_VER
#define PARTICLEBENCH_NO_UNIQUE_ADDRESS [[msvc::no_unique_address]]
#else
#define PARTICLEBENCH_NO_UNIQUE_ADDRESS [[no_unique_address]]
#endif

#ifndef PARTICLEBENCH_NO_REGROUPING
#define PARTICLEBENCH_NO_REGROUPING
#endif

// All three compilers spell these alike. std::bit_cast would be a call in a debug build, and
// Microsoft's offsetof is no constant expression.
#define PARTICLEBENCH_OFFSETOF __builtin_offsetof
#define PARTICLEBENCH_RESTRICT __restrict
#define PARTICLEBENCH_BIT_CAST __builtin_bit_cast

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

// Whether PARTICLEBENCH_IS_KNOWN ever says yes.
#if defined(PARTICLEBENCH_GNU_) && defined(__OPTIMIZE__)
inline constexpr bool optimiser_answers = true;
#else
inline constexpr bool optimiser_answers = false;
#endif
#ifdef __clang__
inline constexpr bool is_clang = true;
#else
inline constexpr bool is_clang = false;
#endif

// C++17 gives an overloaded &&, || or shift the built-in one's order of evaluation. MSVC does not.
#ifdef PARTICLEBENCH_GNU_
inline constexpr bool overloads_keep_order = true;
#else
inline constexpr bool overloads_keep_order = false;
#endif

// std::sqrt may set errno, and that side effect would cost a kernel its packs.
template <class Real>
PARTICLEBENCH_INLINE Real sqrt_without_errno(Real x) {
#if defined(PARTICLEBENCH_GNU_) && !defined(__NO_MATH_ERRNO__)
#if __has_builtin(__builtin_elementwise_sqrt)
  return __builtin_elementwise_sqrt(x);
#elif defined(__SSE2__) && !defined(__wasm__)
  using Floats [[gnu::vector_size(16)]] = float;
  using Doubles [[gnu::vector_size(16)]] = double;
  if constexpr (sizeof x == 4) return __builtin_ia32_sqrtss(Floats{x})[0];
  if constexpr (sizeof x == 8) return __builtin_ia32_sqrtsd(Doubles{x})[0];
#elif defined(__aarch64__)
  if constexpr (sizeof x == 4) asm("fsqrt %s0, %s0" : "+w"(x));
  if constexpr (sizeof x == 8) asm("fsqrt %d0, %d0" : "+w"(x));
  if constexpr (sizeof x <= 8) return x;
#endif
#endif
  return std::sqrt(x);
}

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

// A cold page's address takes longer to look up than its first line does to arrive, and the
// processor can look up several at once.
PARTICLEBENCH_INLINE void touch_pages(const void* first, std::size_t bytes) {
  for (std::size_t page = 0; page * memory_page_bytes < bytes && page < most_pages_to_touch; ++page)
    prefetch<true>(first, page * memory_page_bytes);
}

}  // namespace particlebench::detail
