#pragma once

#include <unistd.h>

#include "os/files.hpp"

namespace particlebench::bench::os {

struct Resource {
  explicit Resource(int descriptor) : fd(descriptor) {}
  Resource(const Resource&) = delete;
  ~Resource() {
    if (fd >= 0) close(fd);
  }
  int fd;
};

}  // namespace particlebench::bench::os
