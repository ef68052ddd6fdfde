// Open files and loaded libraries.
#pragma once

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

#include "os/files.hpp"

namespace particlebench::bench::os {

struct Resource {
  explicit Resource(int descriptor) : fd(descriptor) {}
  Resource(const Resource&) = delete;
  ~Resource() {
    if (fd >= 0) close(fd);
    if (!temporary_path.empty()) unlink(temporary_path.c_str());
  }
  int fd;
  std::string temporary_path;
};

[[noreturn]] inline void throw_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

inline void* find_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

// The file of the library that holds a function, such as "libc.so.6".
inline std::string library_of(void* function) {
  Dl_info info{};
  if (dladdr(function, &info) == 0 || info.dli_fname == nullptr) return "";
  return std::filesystem::path(info.dli_fname).filename().string();
}

}  // namespace particlebench::bench::os
