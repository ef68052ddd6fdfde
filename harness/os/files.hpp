#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace particlebench::bench::os {

// Throws std::system_error for the current errno.
[[noreturn]] void throw_errno(const std::string& action);

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }

 private:
  int fd_;
};

// A file with no name, which child processes inherit and can open by the same path().
class MemoryFile {
 public:
  MemoryFile();
  void write(std::string_view bytes);
  std::string path() const;

 private:
  Descriptor file_;
};

class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  const void* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

struct FileContent {
  std::filesystem::path path;
  std::string bytes;
};

// Writes all of them in full before it replaces any, so a failure or a kill leaves whole files.
void replace_files(const std::vector<FileContent>& files);

// The lock lasts as long as the descriptor, or the process. It is -1 if another process holds it.
Descriptor lock_directory(const std::filesystem::path& directory);

bool stderr_is_terminal();

}  // namespace particlebench::bench::os
