// The preloaded side of heap_meter.hpp. It stands in front of whichever malloc comes next.
#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>

#include "os/heap_meter.hpp"

extern "C" {
particlebench::bench::os::HeapMeter particlebench_heap_meter{};
}

namespace {

auto& meter = particlebench_heap_meter;

// The size of each counted block: open addressing, in memory that does not come from malloc.
class SizeTable {
 public:
  void insert(void* block, std::size_t bytes) {
    if (2 * ++count_ > entries_.size()) grow();
    entries_[find(block)] = {block, bytes};
  }

  bool erase(void* block, std::size_t& bytes) {
    if (count_ == 0) return false;
    std::size_t hole = find(block);
    if (entries_[hole].block == nullptr) return false;
    bytes = entries_[hole].bytes;
    --count_;
    // Later entries of the run move up, unless that would put one before its home.
    for (std::size_t next = wrap(hole + 1); entries_[next].block != nullptr;
         next = wrap(next + 1)) {
      if (wrap(next - home(entries_[next].block)) < wrap(next - hole)) continue;
      entries_[hole] = entries_[next];
      hole = next;
    }
    entries_[hole] = {};
    return true;
  }

 private:
  struct Entry {
    void* block;
    std::size_t bytes;
  };

  std::size_t wrap(std::size_t index) const { return index & (entries_.size() - 1); }
  std::size_t home(void* block) const {
    return wrap(reinterpret_cast<std::uintptr_t>(block) * 0x9e3779b97f4a7c15 >> 32);
  }

  std::size_t find(void* block) const {
    std::size_t index = home(block);
    while (entries_[index].block != nullptr && entries_[index].block != block)
      index = wrap(index + 1);
    return index;
  }

  void grow() {
    const std::span<Entry> old = entries_;
    const std::size_t size = std::max<std::size_t>(4096, 2 * old.size());
    void* const memory = mmap(nullptr, size * sizeof(Entry), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory == MAP_FAILED) std::abort();
    entries_ = {static_cast<Entry*>(memory), size};
    for (const Entry& entry : old) {
      if (entry.block != nullptr) entries_[find(entry.block)] = entry;
    }
    if (!old.empty()) munmap(old.data(), old.size_bytes());
    meter.own_bytes = entries_.size_bytes();
  }

  std::span<Entry> entries_;
  std::size_t count_ = 0;
};

constinit SizeTable sizes;
constinit std::atomic_flag busy;

struct Lock {
  Lock() {
    while (busy.test_and_set(std::memory_order_acquire)) {
    }
  }
  ~Lock() { busy.clear(std::memory_order_release); }
};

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
  if (block == nullptr || !meter.counting) return block;
  const Lock lock;
  sizes.insert(block, bytes);
  ++meter.allocations;
  meter.bytes += bytes;
  meter.usable_bytes += malloc_usable_size(block);
  meter.peak_bytes = std::max(meter.peak_bytes, meter.bytes);
  return block;
}

void note_free(void* block) {
  const Lock lock;
  if (std::size_t bytes = 0; block != nullptr && sizes.erase(block, bytes)) {
    meter.bytes -= bytes;
    meter.usable_bytes -= malloc_usable_size(block);
  }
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
  note_free(block);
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
  note_free(block);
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
