// The system's malloc reports every call to `malloc_logger`, which is there for Instruments.
#include "os/not_linux/heap_hooks.hpp"

#include <malloc/malloc.h>

#include "os/posix/handles.hpp"

namespace particlebench::bench::os {
namespace {

constexpr std::uint32_t allocates = 2;
constexpr std::uint32_t frees = 4;

// `first` is the block that is freed, if one is, and the next argument is the size.
void log_call(std::uint32_t kind, void* /*zone*/, std::uintptr_t first, std::uintptr_t second,
              void* result, std::uint32_t /*stack frames*/) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the logger gets addresses as numbers
  if ((kind & frees) != 0) hooked_ledger.remove(reinterpret_cast<void*>(first));
  if ((kind & allocates) != 0 && result != nullptr && hooked_meter.counting)
    hooked_ledger.add(result, (kind & frees) != 0 ? second : first, malloc_size(result));
}

}  // namespace

void hook_heap() {
  hooked_meter.knows_rounding = true;
  if (void* const logger = find_symbol("malloc_logger"))
    *static_cast<decltype(&log_call)*>(logger) = log_call;
}

std::string malloc_library() { return library_of(find_symbol("malloc")); }

}  // namespace particlebench::bench::os
