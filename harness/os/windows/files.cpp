#include <algorithm>

#include "core/text.hpp"
#include "os/windows/handle.hpp"

namespace particlebench::bench::os {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// Windows deletes it when its handle closes, even if the process is killed.
std::shared_ptr<Resource> create_temporary(const std::filesystem::path& path, DWORD sharing) {
  HANDLE file =
      CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, sharing, nullptr, OPEN_ALWAYS,
                  FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (file != INVALID_HANDLE_VALUE) return std::make_shared<Resource>(file);
  if (GetLastError() == ERROR_SHARING_VIOLATION) return nullptr;
  throw_last_error("cannot write " + path.string());
}

}  // namespace

SharedFile::SharedFile(std::string_view bytes) {
  wchar_t name[MAX_PATH];
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  if (GetTempFileNameW(folder.c_str(), L"pb", 0, name) == 0)
    throw_last_error("cannot write in " + folder.string());
  path_ = std::filesystem::path(name).string();
  file_ = create_temporary(name, share_all);
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 30));
    if (!file_ || !WriteFile(file_->handle, bytes.data(), size, &written, nullptr))
      throw_last_error("cannot write " + path_);
  }
}

MappedFile::MappedFile(const std::string& path) {
  const Resource file(CreateFileW(as_path(path).c_str(), GENERIC_READ, share_all, nullptr,
                                  OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr));
  LARGE_INTEGER size{};
  if (!file.is_open() || !GetFileSizeEx(file.handle, &size))
    throw_last_error("cannot read " + path);
  size_ = static_cast<std::size_t>(size.QuadPart);
  const Resource mapping(CreateFileMappingW(file.handle, nullptr, PAGE_READONLY, 0, 0, nullptr));
  if (mapping.is_open()) data_ = MapViewOfFile(mapping.handle, FILE_MAP_READ, 0, 0, 0);
  if (data_ == nullptr) throw_last_error("cannot read " + path);
}

MappedFile::~MappedFile() { UnmapViewOfFile(data_); }

Handle lock_directory(const std::filesystem::path& directory) {
  return create_temporary(directory / ".lock", 0);
}

}  // namespace particlebench::bench::os
