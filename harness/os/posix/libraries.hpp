#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <string>

namespace particlebench::bench::os {

inline void* find_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

// The file of the library that holds a function, such as "libc.so.6".
inline std::string library_of(void* function) {
  Dl_info info{};
  if (dladdr(function, &info) == 0 || info.dli_fname == nullptr) return "";
  return std::filesystem::path(info.dli_fname).filename().string();
}

}  // namespace particlebench::bench::os
