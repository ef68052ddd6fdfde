// Many games are built without exceptions. There, what would throw aborts.
#pragma once

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <optional>

#include "particlebench/detail/base/compiler.hpp"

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

// For a misuse that has already done its damage.
[[noreturn]] inline void abort_with(const char* message) {
  std::fprintf(stderr, "particlebench: %s\n", message);
  std::abort();
}

// False if step() ran out of memory.
bool had_memory_for(auto step) {
#ifdef PARTICLEBENCH_HAS_EXCEPTIONS
  try {
    step();
  } catch (const std::bad_alloc&) {
    return false;
  }
#else
  step();
#endif
  return true;
}

// What make() returns, or null if it runs out of memory.
auto null_if_out_of_memory(auto make) -> decltype(make()) {
  decltype(make()) made = nullptr;
  had_memory_for([&] { made = make(); });
  return made;
}

// Holds back the first exception from a series of steps, so that all of them still run. It costs
// nothing where the optimiser sees that no step throws.
class FirstException {
 public:
#ifdef PARTICLEBENCH_HAS_EXCEPTIONS
  PARTICLEBENCH_INLINE void run(auto step) {
    try {
      step();
    } catch (...) {
      // Jobs may share one.
      if (!taken_.exchange(true)) first_ = std::current_exception();
    }
  }

  PARTICLEBENCH_INLINE bool happened() const { return first_.has_value(); }

  PARTICLEBENCH_INLINE void rethrow() const {
    if (first_.has_value()) std::rethrow_exception(*first_);
  }

 private:
  std::atomic<bool> taken_ = false;
  std::optional<std::exception_ptr> first_;  // even a null one costs calls in some libraries
#else
  PARTICLEBENCH_INLINE static void run(auto step) { step(); }
  static bool happened() { return false; }
  static void rethrow() {}
#endif
};

}  // namespace particlebench::detail
