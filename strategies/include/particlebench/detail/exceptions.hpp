// Many games are built without exceptions. There, what would throw aborts.
#pragma once

#include <cstdlib>
#include <new>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define PARTICLEBENCH_HAS_EXCEPTIONS
#endif

namespace particlebench::detail {

template <class Error>
[[noreturn]] void throw_or_abort([[maybe_unused]] const Error& error) {
#ifdef PARTICLEBENCH_HAS_EXCEPTIONS
  throw error;
#else
  std::abort();
#endif
}

[[noreturn]] inline void throw_bad_alloc() { throw_or_abort(std::bad_alloc()); }

// What make() returns, or null if it runs out of memory.
auto null_if_out_of_memory(auto make) -> decltype(make()) {
#ifdef PARTICLEBENCH_HAS_EXCEPTIONS
  try {
    return make();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
#else
  return make();
#endif
}

}  // namespace particlebench::detail
