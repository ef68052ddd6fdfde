#include <fcntl.h>
#include <sys/mman.h>

#include "os/libuv.hpp"
#include "os/posix/descriptor.hpp"

namespace particlebench::bench::os {

// A file in memory with no name, whose descriptor children inherit.
SharedFile::SharedFile(std::string_view bytes) {
  const Resource created(memfd_create("particlebench", MFD_CLOEXEC));
  // Above the low descriptors, which a child gets for its channel and its output.
  file_ = std::make_shared<Resource>(fcntl(created.fd, F_DUPFD, 10));
  if (file_->fd < 0) throw_errno("cannot create a file in memory");
  check_libuv(write_all(file_->fd, bytes), "cannot write a file in memory");
  path_ = "/proc/self/fd/" + std::to_string(file_->fd);
}

}  // namespace particlebench::bench::os
