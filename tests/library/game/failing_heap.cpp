#include "game/failing_heap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t allocations = 0;
thread_local std::size_t failing = SIZE_MAX;

}  // namespace

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  void* block = nullptr;
  const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
  if (allocations++ == failing || posix_memalign(&block, boundary, bytes) != 0)
    throw std::bad_alloc();
  return block;
}
void* operator new(std::size_t bytes) { return operator new(bytes, std::align_val_t{16}); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(bytes);
}

void* operator new[](std::size_t bytes) { return operator new(bytes); }
void* operator new[](std::size_t bytes, std::align_val_t alignment) {
  return operator new(bytes, alignment);
}

void operator delete[](void* block) noexcept { std::free(block); }
void operator delete[](void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
void operator delete[](void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}

namespace particlebench::test {

std::size_t allocations_so_far() { return allocations; }

FailingAllocation::FailingAllocation(std::size_t successes) { failing = allocations + successes; }
FailingAllocation::~FailingAllocation() { failing = SIZE_MAX; }
bool FailingAllocation::happened() { return allocations > failing; }

}  // namespace particlebench::test
