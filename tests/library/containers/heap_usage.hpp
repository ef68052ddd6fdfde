// The bytes that this process has taken from the heap, by operator new and by malloc.
#pragma once

#include <malloc.h>

#include <cstddef>

#include "particlebench/detail/poison.hpp"

#ifdef PARTICLEBENCH_ASAN
// GCC ships this function without its header.
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace particlebench::test {

inline std::size_t heap_bytes_in_use() {
#ifdef PARTICLEBENCH_ASAN
  return __sanitizer_get_current_allocated_bytes();
#else
  const auto info = mallinfo2();
  return info.uordblks + info.hblkhd;
#endif
}

}  // namespace particlebench::test
