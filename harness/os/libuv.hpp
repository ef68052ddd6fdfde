// libuv's failures as exceptions, for this folder's sources.
#pragma once

#include <uv.h>

#include <string>
#include <string_view>
#include <system_error>

namespace particlebench::bench::os {

// Returns `status` unless it is one of libuv's errors.
inline int check_libuv(int status, const std::string& action) {
  struct Category : std::error_category {
    const char* name() const noexcept override { return "libuv"; }
    std::string message(int error) const override { return uv_strerror(error); }
  };
  static const Category category;
  if (status < 0) throw std::system_error(status, category, action);
  return status;
}

// Calls one of the uv_fs functions, and waits for it.
int call_file_system(auto function, auto... arguments) {
  uv_fs_t request;
  const int status = function(nullptr, &request, arguments..., nullptr);
  uv_fs_req_cleanup(&request);
  return status;
}

// Returns 0, or an error.
int write_all(uv_file file, std::string_view bytes);

}  // namespace particlebench::bench::os
