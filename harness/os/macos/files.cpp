#include <cstdlib>

#include "os/libuv.hpp"
#include "os/posix/descriptor.hpp"

namespace particlebench::bench::os {

// It needs a name, since a child here inherits only the descriptors that it is handed.
SharedFile::SharedFile(std::string_view bytes)
    : path_((std::filesystem::temp_directory_path() / "particlebench-XXXXXX").string()) {
  const auto file = std::make_shared<Resource>(mkstemp(path_.data()));
  if (file->fd < 0) throw_errno("cannot write " + path_);
  file->temporary_path = path_;
  check_libuv(write_all(file->fd, bytes), "cannot write " + path_);
  file_ = file;
}

}  // namespace particlebench::bench::os
