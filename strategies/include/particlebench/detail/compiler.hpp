// What the library asks of the compiler beyond standard C++.
#pragma once

#include <cstddef>
#include <cstdint>

// Evaluates an expression for each element of a parameter pack. Clang refuses a long fold.
#define PARTICLEBENCH_EXPAND(expression)                                             \
  do {                                                                               \
    [[maybe_unused]] const char each[]{0, (static_cast<void>(expression), '\0')...}; \
  } while (false)

#if defined(__GNUC__) || defined(__clang__)
// Inlined in a debug build too, so it costs no call and leaves no copy for the linker to share.
#ifndef PARTICLEBENCH_NO_FORCED_INLINE
#define PARTICLEBENCH_INLINE [[gnu::always_inline]] inline
#define PARTICLEBENCH_INLINE_LAMBDA __attribute__((always_inline))
#else
#define PARTICLEBENCH_INLINE inline
#define PARTICLEBENCH_INLINE_LAMBDA
#endif
#define PARTICLEBENCH_PRAGMA(text) _Pragma(#text)
// For a loop of known length. -O2 would keep the loop, and so keep its data out of registers.
#define PARTICLEBENCH_UNROLL PARTICLEBENCH_PRAGMA(GCC unroll 64)
#ifdef __clang__
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS
#else
// Clang's form of this warns when it cannot vectorise. It checks for overlap at run time instead.
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS PARTICLEBENCH_PRAGMA(GCC ivdep)
#endif
#define PARTICLEBENCH_ASSUME(fact) \
  if (!(fact)) __builtin_unreachable()
// offsetof works for any trivially copyable struct, though only some are promised it.
#define PARTICLEBENCH_ALLOW_OFFSETOF        \
  PARTICLEBENCH_PRAGMA(GCC diagnostic push) \
  PARTICLEBENCH_PRAGMA(GCC diagnostic ignored "-Winvalid-offsetof")
#define PARTICLEBENCH_RESTORE_WARNINGS PARTICLEBENCH_PRAGMA(GCC diagnostic pop)
#else
#define PARTICLEBENCH_INLINE __forceinline
#define PARTICLEBENCH_INLINE_LAMBDA
#define PARTICLEBENCH_PRAGMA(text)
#define PARTICLEBENCH_UNROLL
#define PARTICLEBENCH_INDEPENDENT_ITERATIONS
#define PARTICLEBENCH_ASSUME(fact) __assume(fact)
#define PARTICLEBENCH_ALLOW_OFFSETOF
#define PARTICLEBENCH_RESTORE_WARNINGS
#endif

namespace particlebench::detail {

// A hint, so the address may lie beyond its object.
PARTICLEBENCH_INLINE void prefetch([[maybe_unused]] const void* address,
                                   [[maybe_unused]] std::size_t bytes_on = 0) {
#if defined(__GNUC__) || defined(__clang__)
  const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(address) + bytes_on;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its object
  __builtin_prefetch(reinterpret_cast<const void*>(ahead));
#endif
}

}  // namespace particlebench::detail
