// The preloaded side of heap_meter.hpp. It stands in front of whichever malloc comes next.
#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

#include "os/heap_ledger.hpp"

extern "C" {
particlebench::bench::os::HeapMeter particlebench_heap_meter{.knows_rounding = true};
}

namespace {

constexpr auto& meter = particlebench_heap_meter;

constinit particlebench::bench::os::HeapLedger ledger(meter);

struct NextMalloc {
  void* (*malloc)(std::size_t);
  void* (*calloc)(std::size_t, std::size_t);
  void* (*realloc)(void*, std::size_t);
  int (*posix_memalign)(void**, std::size_t, std::size_t);
  void (*free)(void*);
};

// All are looked up on the very first call: a later dlsym could come in the middle of the loader's
// own use of the heap. Older C libraries call calloc from dlsym, and cope when it fails.
const NextMalloc& next() {
  static constinit NextMalloc functions{};
  static constinit bool looked_up = false;
  if (looked_up) return functions;
  looked_up = true;
  const auto find = []<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  };
  find(functions.malloc, "malloc");
  find(functions.calloc, "calloc");
  find(functions.realloc, "realloc");
  find(functions.posix_memalign, "posix_memalign");
  find(functions.free, "free");
  meter.real_malloc = reinterpret_cast<void*>(functions.malloc);
  return functions;
}

void* note_allocation(void* block, std::size_t bytes) {
  if (block != nullptr && meter.counting) ledger.add(block, bytes, malloc_usable_size(block));
  return block;
}

void* or_throw(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
extern "C" {

void* malloc(std::size_t bytes) noexcept { return note_allocation(next().malloc(bytes), bytes); }

void* calloc(std::size_t count, std::size_t bytes) noexcept {
  if (next().calloc == nullptr) return nullptr;
  return note_allocation(next().calloc(count, bytes), count * bytes);
}

void* realloc(void* block, std::size_t bytes) noexcept {
  ledger.remove(block);
  return note_allocation(next().realloc(block, bytes), bytes);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t bytes) noexcept {
  const int error = next().posix_memalign(block, alignment, bytes);
  if (error == 0) note_allocation(*block, bytes);
  return error;
}

void* memalign(std::size_t alignment, std::size_t bytes) noexcept {
  void* block = nullptr;
  return posix_memalign(&block, std::max(alignment, sizeof block), bytes) == 0 ? block : nullptr;
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return memalign(alignment, bytes);
}

// mimalloc has its own of these too.
void* valloc(std::size_t bytes) noexcept {
  return memalign(static_cast<std::size_t>(getpagesize()), bytes);
}

void* pvalloc(std::size_t bytes) noexcept {
  const auto page = static_cast<std::size_t>(getpagesize());
  return bytes > SIZE_MAX - page ? nullptr : valloc((bytes + page - 1) / page * page);
}

void* reallocarray(void* block, std::size_t count, std::size_t bytes) noexcept {
  if (bytes == 0 || count <= SIZE_MAX / bytes) return realloc(block, count * bytes);
  errno = ENOMEM;
  return nullptr;
}

char* strndup(const char* text, std::size_t most) noexcept {
  const std::size_t length = strnlen(text, most);
  auto* const copy = static_cast<char*>(calloc(length + 1, 1));
  return copy == nullptr ? nullptr : static_cast<char*>(std::memcpy(copy, text, length));
}

char* strdup(const char* text) noexcept { return strndup(text, std::strlen(text)); }

void free(void* block) noexcept {
  ledger.remove(block);
  if (block != nullptr) next().free(block);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// mimalloc and its kind have their own of these, which would bypass the functions above.
using std::align_val_t;
using std::nothrow_t;
using std::size_t;
// clang-format off
void* operator new(size_t bytes) { return or_throw(malloc(bytes)); }
void* operator new[](size_t bytes) { return or_throw(malloc(bytes)); }
void* operator new(size_t bytes, align_val_t to) { return or_throw(memalign(static_cast<size_t>(to), bytes)); }
void* operator new[](size_t bytes, align_val_t to) { return or_throw(memalign(static_cast<size_t>(to), bytes)); }
void* operator new(size_t bytes, const nothrow_t&) noexcept { return malloc(bytes); }
void* operator new[](size_t bytes, const nothrow_t&) noexcept { return malloc(bytes); }
void* operator new(size_t bytes, align_val_t to, const nothrow_t&) noexcept { return memalign(static_cast<size_t>(to), bytes); }
void* operator new[](size_t bytes, align_val_t to, const nothrow_t&) noexcept { return memalign(static_cast<size_t>(to), bytes); }
void operator delete(void* block) noexcept { free(block); }
void operator delete[](void* block) noexcept { free(block); }
void operator delete(void* block, size_t) noexcept { free(block); }
void operator delete[](void* block, size_t) noexcept { free(block); }
void operator delete(void* block, align_val_t) noexcept { free(block); }
void operator delete[](void* block, align_val_t) noexcept { free(block); }
void operator delete(void* block, size_t, align_val_t) noexcept { free(block); }
void operator delete[](void* block, size_t, align_val_t) noexcept { free(block); }
void operator delete(void* block, const nothrow_t&) noexcept { free(block); }
void operator delete[](void* block, const nothrow_t&) noexcept { free(block); }
// clang-format on
