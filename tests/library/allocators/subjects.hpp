// Every byte allocator with its type erased.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "particlebench/allocators/allocator_stats.hpp"

namespace particlebench::test {

class AnyAllocator {
 public:
  virtual ~AnyAllocator() = default;
  virtual void* allocate(std::size_t bytes, std::size_t alignment) = 0;
  virtual void deallocate(void* block, std::size_t bytes, std::size_t alignment) = 0;
  virtual AllocatorStats stats() const = 0;
};

struct AllocatorSubject {
  const char* name;
  // A request that the allocator serves itself.
  std::size_t bytes;
  std::size_t alignment;
  AnyAllocator* (*create)(std::pmr::memory_resource* upstream);  // the caller owns the result
};

std::vector<AllocatorSubject> allocator_subjects();

}  // namespace particlebench::test
