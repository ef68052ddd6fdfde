// All that the library and the harness ask of GCC, Clang or MSVC beyond standard C++, but for the
// SIMD registers.
#pragma once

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
#define PARTICLEBENCH_PRAGMA(text) _Pragma(#text)
#define PARTICLEBENCH_UNROLL_BY(steps) PARTICLEBENCH_PRAGMA(GCC unroll steps)
#ifdef __clang__
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS
#define PARTICLEBENCH_KEEP_LOOP
#else
// Clang's form of this warns when it cannot vectorise. It checks for overlap at run time instead.
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS PARTICLEBENCH_PRAGMA(GCC ivdep)
// GCC vectorises a loop more surely than its unrolled body.
#define PARTICLEBENCH_KEEP_LOOP PARTICLEBENCH_UNROLL_BY(1)
#endif
#define PARTICLEBENCH_ASSUME(fact) \
  if (!(fact)) __builtin_unreachable()
#if __has_builtin(__builtin_clear_padding)
#define PARTICLEBENCH_CLEAR_PADDING __builtin_clear_padding
#endif
#define PARTICLEBENCH_IGNORE_WARNING(name)  \
  PARTICLEBENCH_PRAGMA(GCC diagnostic push) \
  PARTICLEBENCH_PRAGMA(GCC diagnostic ignored name)
#define PARTICLEBENCH_RESTORE_WARNINGS PARTICLEBENCH_PRAGMA(GCC diagnostic pop)
// Calls a function before the program's other initialisers.
#define PARTICLEBENCH_RUN_FIRST(function) \
  [[gnu::constructor(101)]] static void function##_first() { function(); }
#define PARTICLEBENCH_TIME_STAMP __builtin_ia32_rdtsc
#else
#include <intrin.h>
#define PARTICLEBENCH_INLINE __forceinline
#define PARTICLEBENCH_INLINE_LAMBDA [[msvc::forceinline]]
#define PARTICLEBENCH_FLATTEN [[msvc::flatten]]
#define PARTICLEBENCH_NOINLINE __declspec(noinline)
#define PARTICLEBENCH_COLD
#define PARTICLEBENCH_UNROLL_BY(steps)
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS __pragma(loop(ivdep))
#define PARTICLEBENCH_KEEP_LOOP
#define PARTICLEBENCH_ASSUME(fact) __assume(fact)
#ifndef __clang__
#define PARTICLEBENCH_CLEAR_PADDING __builtin_zero_non_value_bits
#endif
#define PARTICLEBENCH_IGNORE_WARNING(name)
#define PARTICLEBENCH_RESTORE_WARNINGS
#define PARTICLEBENCH_RUN_FIRST(function)                   \
  __pragma(warning(disable : 4073)) __pragma(init_seg(lib)) \
      [[maybe_unused]] static const bool function##_ran = (function(), true);
#define PARTICLEBENCH_TIME_STAMP __rdtsc
#endif

// Microsoft's ABI ignores the standard attribute.
#ifdef _MSC_VER
#define PARTICLEBENCH_NO_UNIQUE_ADDRESS [[msvc::no_unique_address]]
#else
#define PARTICLEBENCH_NO_UNIQUE_ADDRESS [[no_unique_address]]
#endif

// All three compilers spell these alike. std::bit_cast would be a call in a debug build.
#define PARTICLEBENCH_RESTRICT __restrict
#define PARTICLEBENCH_BIT_CAST __builtin_bit_cast

// For a loop of known length. -O2 would keep the loop, and so keep its data out of registers.
#define PARTICLEBENCH_UNROLL PARTICLEBENCH_UNROLL_BY(64)
// offsetof works for any trivially copyable struct, though only some are promised it.
#define PARTICLEBENCH_ALLOW_OFFSETOF PARTICLEBENCH_IGNORE_WARNING("-Winvalid-offsetof")

namespace particlebench::detail {

// A hint, so the address may lie beyond its object.
PARTICLEBENCH_INLINE void prefetch(const void* address, std::size_t bytes_on = 0) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its object
  auto* const ahead = reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(address) + bytes_on);
#if defined(PARTICLEBENCH_GNU_)
  __builtin_prefetch(ahead);
#elif defined(_M_ARM64)
  __prefetch(ahead);
#else
  _mm_prefetch(ahead, _MM_HINT_T0);
#endif
}

// For measuring. `observe` makes a value, and all memory, count as read. `obscure` keeps a number
// in a register and makes the optimiser forget what it holds.
#ifdef PARTICLEBENCH_GNU_
PARTICLEBENCH_INLINE void observe(auto value) { asm volatile("" : : "r"(value) : "memory"); }
PARTICLEBENCH_INLINE void obscure(std::uint64_t& number) { asm volatile("" : "+r"(number)); }
#else
// With no inline assembly, each costs one access to a volatile.
template <class T>
inline volatile T observed{};

template <class T>
PARTICLEBENCH_INLINE void observe(T value) {
  observed<T> = value;
  _ReadWriteBarrier();
}
PARTICLEBENCH_INLINE void obscure(std::uint64_t& number) { number ^= observed<unsigned char>; }
#endif

}  // namespace particlebench::detail
