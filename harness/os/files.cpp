#include "os/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace particlebench::bench::os {
namespace {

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
  const Descriptor file(
      open(draft_of(content.path).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.get() < 0) throw_errno("cannot write " + content.path.string());
  write_all(file.get(), content.bytes, content.path.string());
  if (fsync(file.get()) != 0) throw_errno("cannot write " + content.path.string());
}

}  // namespace

void throw_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

MemoryFile::MemoryFile() {
  const Descriptor created(memfd_create("particlebench", MFD_CLOEXEC));
  // Above the low descriptors, which a child gets for its channel and its output.
  file_ = Descriptor(fcntl(created.get(), F_DUPFD, 10));
  if (file_.get() < 0) throw_errno("cannot create a file in memory");
}

void MemoryFile::write(std::string_view bytes) {
  write_all(file_.get(), bytes, "a file in memory");
}

std::string MemoryFile::path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

MappedFile::MappedFile(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) throw_errno("cannot read " + path);
  size_ = static_cast<std::size_t>(lseek(file.get(), 0, SEEK_END));
  data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.get(), 0);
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

Descriptor lock_directory(const std::filesystem::path& directory) {
  Descriptor lock(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock.get() < 0) throw_errno("cannot open " + directory.string());
  // Some network file systems have no locks at all, which is no reason to refuse a run.
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return Descriptor();
  return lock;
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace particlebench::bench::os
