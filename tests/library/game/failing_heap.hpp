// Replaces operator new, so that a test can count its calls and make one of them fail.
#pragma once

#include <cstddef>

namespace particlebench::test {

// These cover the calling thread only.
std::size_t allocations_so_far();

// While it exists, the allocation after the next `successes` throws std::bad_alloc.
struct FailingAllocation {
  explicit FailingAllocation(std::size_t successes);
  FailingAllocation(const FailingAllocation&) = delete;
  ~FailingAllocation();
  static bool happened();
};

}  // namespace particlebench::test
