#include "os/files.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "os/libuv.hpp"

namespace particlebench::bench::os {
namespace {

std::string draft_of(const std::filesystem::path& path) {
  return (path.parent_path() / as_path("." + path.filename().string() + ".draft")).string();
}

void write_draft(const FileContent& content) {
  const std::string action = "cannot write " + content.path.string();
  const uv_file file =
      check_libuv(call_file_system(uv_fs_open, draft_of(content.path).c_str(),
                                   UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC, 0666),
                  action);
  const int status = std::min(write_all(file, content.bytes), call_file_system(uv_fs_fsync, file));
  call_file_system(uv_fs_close, file);
  check_libuv(status, action);
}

// Windows replaces no file that is open, and a virus scanner opens every new one for a moment.
void promote_draft(const std::filesystem::path& path) {
  for (int attempt = 0;; ++attempt) {
    const int status =
        call_file_system(uv_fs_rename, draft_of(path).c_str(), path.string().c_str());
    if (status == 0) return;
    const bool held = status == UV_EPERM || status == UV_EACCES || status == UV_EBUSY;
    if (!held || attempt == 100) {
      check_libuv(status, "cannot write " + path.string() +
                              (held ? ", which another program may have open" : ""));
    }
    uv_sleep(20);
  }
}

}  // namespace

int write_all(uv_file file, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto size = static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1 << 30));
    const uv_buf_t buffer = uv_buf_init(const_cast<char*>(bytes.data()), size);
    const int written = call_file_system(uv_fs_write, file, &buffer, 1U, -1);
    if (written < 0) return written;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

void replace_files(const std::vector<FileContent>& files) {
  try {
    for (const FileContent& file : files) write_draft(file);
    for (const FileContent& file : files) promote_draft(file.path);
  } catch (const std::system_error&) {
    for (const FileContent& file : files)
      call_file_system(uv_fs_unlink, draft_of(file.path).c_str());
    throw;
  }
}

bool stderr_is_terminal() { return uv_guess_handle(2) == UV_TTY; }

}  // namespace particlebench::bench::os
