#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace particlebench::bench::os {

// Something of the system's, such as an open file. It is released with its last Handle.
struct Resource;
using Handle = std::shared_ptr<const Resource>;

// Bytes that this process's children can open by their path(), for as long as this lasts.
class SharedFile {
 public:
  SharedFile() = default;
  explicit SharedFile(std::string_view bytes);
  const std::string& path() const { return path_; }

 private:
  Handle file_;
  std::string path_;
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

// The lock lasts as long as the handle, or the process. It is null if another process holds it.
Handle lock_directory(const std::filesystem::path& directory);

bool stderr_is_terminal();

}  // namespace particlebench::bench::os
