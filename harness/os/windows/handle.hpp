#pragma once

#include <windows.h>

#include <string>
#include <system_error>

#include "os/files.hpp"

namespace particlebench::bench::os {

struct Resource {
  explicit Resource(HANDLE opened) : handle(opened) {}
  Resource(const Resource&) = delete;
  ~Resource() {
    if (is_open()) CloseHandle(handle);
  }
  bool is_open() const { return handle != nullptr && handle != INVALID_HANDLE_VALUE; }
  HANDLE handle;
};

[[noreturn]] inline void throw_last_error(const std::string& action) {
  throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), action);
}

}  // namespace particlebench::bench::os
