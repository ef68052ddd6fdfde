#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <cerrno>

#include "os/posix/descriptor.hpp"

namespace particlebench::bench::os {

MappedFile::MappedFile(const std::string& path) {
  const Resource file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.fd < 0) throw_errno("cannot read " + path);
  size_ = static_cast<std::size_t>(lseek(file.fd, 0, SEEK_END));
  data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.fd, 0);
  if (data_ == MAP_FAILED) throw_errno("cannot read " + path);
}

MappedFile::~MappedFile() { munmap(data_, size_); }

Handle lock_directory(const std::filesystem::path& directory) {
  auto lock =
      std::make_shared<Resource>(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock->fd < 0) throw_errno("cannot open " + directory.string());
  // Some network file systems have no locks at all, which is no reason to refuse a run.
  if (flock(lock->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
  return lock;
}

}  // namespace particlebench::bench::os
