#include "game/failing_heap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t allocations = 0;
thread_local std::size_t failing = SIZE_MAX;

#ifdef _WIN32
void* take_aligned(std::size_t boundary, std::size_t bytes) {
  return _aligned_malloc(bytes, boundary);
}
void free_aligned(void* block) { _aligned_free(block); }
#else
void* take_aligned(std::size_t boundary, std::size_t bytes) {
  void* block = nullptr;
  return posix_memalign(&block, std::max(boundary, sizeof block), bytes) == 0 ? block : nullptr;
}
void free_aligned(void* block) { std::free(block); }
#endif

void* unless_failing(auto take) {
  void* const block = allocations++ == failing ? nullptr : take();
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return unless_failing([&] { return take_aligned(static_cast<std::size_t>(alignment), bytes); });
}
void* operator new(std::size_t bytes) {
  return unless_failing([&] { return std::malloc(bytes); });
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(bytes);
}

void* operator new[](std::size_t bytes) { return operator new(bytes); }
void* operator new[](std::size_t bytes, std::align_val_t alignment) {
  return operator new(bytes, alignment);
}

void operator delete[](void* block) noexcept { std::free(block); }
void operator delete[](void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
void operator delete[](void* block, std::align_val_t /*alignment*/) noexcept {
  free_aligned(block);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { free_aligned(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  free_aligned(block);
}

namespace particlebench::test {

std::size_t allocations_so_far() { return allocations; }

FailingAllocation::FailingAllocation(std::size_t successes) { failing = allocations + successes; }
FailingAllocation::~FailingAllocation() { failing = SIZE_MAX; }
bool FailingAllocation::happened() { return allocations > failing; }

}  // namespace particlebench::test
