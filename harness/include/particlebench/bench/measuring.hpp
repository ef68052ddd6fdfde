// What measuring asks of GCC, Clang or MSVC beyond standard C++. No game includes this.
#pragma once

#include <cstdint>

#include "particlebench/detail/base/compiler.hpp"

#ifdef PARTICLEBENCH_GNU_
#if __has_builtin(__builtin_clear_padding)
#define PARTICLEBENCH_CLEAR_PADDING __builtin_clear_padding
#endif
// Calls a function before the program's other initialisers.
#define PARTICLEBENCH_RUN_FIRST(function) \
  [[gnu::constructor(101)]] static void function##_first() { function(); }
#define PARTICLEBENCH_TIME_STAMP __builtin_ia32_rdtsc
#else
#ifndef __clang__
#define PARTICLEBENCH_CLEAR_PADDING __builtin_zero_non_value_bits
#endif
// MSVC refuses this after any other initialiser in the same file.
#define PARTICLEBENCH_RUN_FIRST(function)                   \
  __pragma(warning(disable : 4073)) __pragma(init_seg(lib)) \
      [[maybe_unused]] static const bool function##_ran = (function(), true);
#define PARTICLEBENCH_TIME_STAMP __rdtsc
#endif

namespace particlebench::bench {

// `observe` makes a value, and all memory, count as read. `obscure` keeps a number in a register
// and makes the optimiser forget what it holds.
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

}  // namespace particlebench::bench
