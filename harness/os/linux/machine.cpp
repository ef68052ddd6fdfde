#include "os/machine.hpp"

#include <fstream>

#include "core/text.hpp"

namespace particlebench::bench::os {
namespace {

std::string value_in(const char* path, std::string_view key, char separator) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    std::erase(line, '"');
    return std::string(trim(std::string_view(line).substr(line.find(separator) + 1)));
  }
  return "";
}

}  // namespace

void complete_description(Machine& machine) {
  machine.cpu = value_in("/proc/cpuinfo", "model name", ':');
  machine.system = value_in("/etc/os-release", "PRETTY_NAME", '=') + ", " + machine.system;
}

}  // namespace particlebench::bench::os
