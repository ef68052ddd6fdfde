#include <sys/mman.h>

#include "os/system_memory.hpp"

namespace particlebench::bench::os {

void* take_pages(std::size_t bytes) {
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
#ifdef MADV_HUGEPAGE
  madvise(pages, bytes, MADV_HUGEPAGE);
#endif
  return pages;
}

void return_pages(void* pages, std::size_t bytes) { munmap(pages, bytes); }

}  // namespace particlebench::bench::os
