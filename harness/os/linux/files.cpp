#include "os/linux/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace particlebench::bench::os {
namespace {

[[noreturn]] void throw_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

void write_all(int fd, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_errno("cannot write " + name);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

std::filesystem::path draft_of(const std::filesystem::path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".draft");
}

void write_draft(const FileContent& content) {
  const Resource file(
      open(draft_of(content.path).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.fd < 0) throw_errno("cannot write " + content.path.string());
  write_all(file.fd, content.bytes, content.path.string());
  if (fsync(file.fd) != 0) throw_errno("cannot write " + content.path.string());
}

}  // namespace

MemoryFile::MemoryFile() {
  const Resource created(memfd_create("particlebench", MFD_CLOEXEC));
  // Above the low descriptors, which a child gets for its channel and its output.
  file_ = std::make_shared<Resource>(fcntl(created.fd, F_DUPFD, 10));
  if (file_->fd < 0) throw_errno("cannot create a file in memory");
}

void MemoryFile::write(std::string_view bytes) { write_all(file_->fd, bytes, "a file in memory"); }

std::string MemoryFile::path() const { return "/proc/self/fd/" + std::to_string(file_->fd); }

MappedFile::MappedFile(const std::string& path) {
  const Resource file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.fd < 0) throw_errno("cannot read " + path);
  size_ = static_cast<std::size_t>(lseek(file.fd, 0, SEEK_END));
  data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.fd, 0);
  if (data_ == MAP_FAILED) throw_errno("cannot read " + path);
}

MappedFile::~MappedFile() { munmap(data_, size_); }

void replace_files(const std::vector<FileContent>& files) {
  try {
    for (const FileContent& file : files) write_draft(file);
    for (const FileContent& file : files) {
      if (rename(draft_of(file.path).c_str(), file.path.c_str()) != 0)
        throw_errno("cannot write " + file.path.string());
    }
  } catch (const std::system_error&) {
    for (const FileContent& file : files) unlink(draft_of(file.path).c_str());
    throw;
  }
}

Handle lock_directory(const std::filesystem::path& directory) {
  auto lock =
      std::make_shared<Resource>(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock->fd < 0) throw_errno("cannot open " + directory.string());
  // Some network file systems have no locks at all, which is no reason to refuse a run.
  if (flock(lock->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
  return lock;
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace particlebench::bench::os
