// Points every module's imports of the C runtime's heap functions at counting ones.
#include "os/not_linux/heap_hooks.hpp"

#include <array>
#include <cstring>
#include <filesystem>

#include "os/windows/modules.hpp"

namespace particlebench::bench::os {
namespace {

// Null if the runtime is linked into the program.
HMODULE c_runtime() {
  static const HMODULE runtime = [] {
    HMODULE found = nullptr;
    LoadedModule{GetModuleHandleW(nullptr)}.for_each_import([&](const char* name, void** slot) {
      if (std::strcmp(name, "malloc") != 0) return;
      GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, static_cast<LPCWSTR>(*slot),
                         &found);
    });
    return found;
  }();
  return runtime;
}

template <class Function>
void redirect(const char* name, Function*& real, Function* counting) {
  auto* const address = reinterpret_cast<void*>(GetProcAddress(c_runtime(), name));
  real = reinterpret_cast<Function*>(address);
  std::array<HMODULE, 1024> modules{};
  DWORD bytes = 0;
  EnumProcessModules(GetCurrentProcess(), modules.data(), sizeof modules, &bytes);
  for (HMODULE base : modules) {
    if (base == nullptr) break;
    LoadedModule{base}.for_each_import([&](const char* /*name*/, void** slot) {
      DWORD protection = 0;
      // The table may share its page with code.
      if (*slot != address || !VirtualProtect(static_cast<void*>(slot), sizeof *slot,
                                              PAGE_EXECUTE_READWRITE, &protection))
        return;
      *slot = reinterpret_cast<void*>(counting);
      VirtualProtect(static_cast<void*>(slot), sizeof *slot, protection, &protection);
    });
  }
}

// _msize gives back the request, so the heap's rounding stays unknown.
void* counted(void* block, std::size_t bytes) {
  if (block != nullptr && hooked_meter.counting) hooked_ledger.add(block, bytes, bytes);
  return block;
}

void* uncounted(void* block) {
  hooked_ledger.remove(block);
  return block;
}

struct {
  void* (*malloc)(std::size_t);
  void* (*calloc)(std::size_t, std::size_t);
  void* (*realloc)(void*, std::size_t);
  void (*free)(void*);
  void* (*aligned_malloc)(std::size_t, std::size_t);
  void* (*aligned_realloc)(void*, std::size_t, std::size_t);
  void (*aligned_free)(void*);
} real;

}  // namespace

void hook_heap() {
  using std::size_t;
  if (c_runtime() == nullptr) return;
  redirect("malloc", real.malloc, +[](size_t bytes) { return counted(real.malloc(bytes), bytes); });
  redirect(
      "calloc", real.calloc, +[](size_t count, size_t bytes) {
        return counted(real.calloc(count, bytes), count * bytes);
      });
  redirect(
      "realloc", real.realloc, +[](void* block, size_t bytes) {
        return counted(real.realloc(uncounted(block), bytes), bytes);
      });
  redirect("free", real.free, +[](void* block) { real.free(uncounted(block)); });
  redirect(
      "_aligned_malloc", real.aligned_malloc, +[](size_t bytes, size_t alignment) {
        return counted(real.aligned_malloc(bytes, alignment), bytes);
      });
  redirect(
      "_aligned_realloc", real.aligned_realloc, +[](void* block, size_t bytes, size_t alignment) {
        return counted(real.aligned_realloc(uncounted(block), bytes, alignment), bytes);
      });
  redirect(
      "_aligned_free", real.aligned_free,
      +[](void* block) { real.aligned_free(uncounted(block)); });
}

std::string malloc_library() {
  std::array<wchar_t, MAX_PATH> name{};
  GetModuleBaseNameW(GetCurrentProcess(), c_runtime(), name.data(), MAX_PATH);
  return std::filesystem::path(name.data()).string();
}

}  // namespace particlebench::bench::os
