#pragma once

#include <unistd.h>

#include <cerrno>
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

}  // namespace particlebench::bench::os
