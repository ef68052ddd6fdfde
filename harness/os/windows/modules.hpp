// The program and its DLLs, as they lie in memory.
#pragma once

// clang-format off
#include <windows.h>
#include <psapi.h>
// clang-format on

#include <cstddef>

namespace particlebench::bench::os {

struct LoadedModule {
  template <class T>
  T* at(std::size_t offset) const {
    return reinterpret_cast<T*>(reinterpret_cast<char*>(base) + offset);
  }

  const IMAGE_OPTIONAL_HEADER& header() const {
    return at<IMAGE_NT_HEADERS>(at<IMAGE_DOS_HEADER>(0)->e_lfanew)->OptionalHeader;
  }

  // Calls visit(name, slot) for each function that it takes from a DLL by name. Its calls go to
  // whatever address the slot holds.
  void for_each_import(auto visit) const {
    const DWORD table = header().DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    if (table == 0) return;
    for (const auto* dll = at<IMAGE_IMPORT_DESCRIPTOR>(table); dll->Name != 0; ++dll) {
      if (dll->OriginalFirstThunk == 0) continue;
      void** slot = at<void*>(dll->FirstThunk);
      for (const auto* name = at<ULONG_PTR>(dll->OriginalFirstThunk); *name != 0; ++name, ++slot) {
        if (!IMAGE_SNAP_BY_ORDINAL(*name)) visit(at<IMAGE_IMPORT_BY_NAME>(*name)->Name, slot);
      }
    }
  }

  HMODULE base;
};

}  // namespace particlebench::bench::os
