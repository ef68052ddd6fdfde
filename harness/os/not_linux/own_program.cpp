#include <vector>

#include "os/libuv.hpp"
#include "os/process.hpp"

namespace particlebench::bench::os {

std::string own_program() {
  std::vector<char> path(1 << 16);
  std::size_t size = path.size();
  check_libuv(uv_exepath(path.data(), &size), "cannot find this program's file");
  return path.data();
}

}  // namespace particlebench::bench::os
