#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "core/text.hpp"

namespace particlebench::bench::os {

// The folders of this process's control groups and all their ancestors, in both versions. A limit
// in any of them applies.
inline std::vector<std::filesystem::path> control_groups(const std::string& controller,
                                                         const std::filesystem::path& root) {
  std::vector<std::filesystem::path> folders;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    const bool version_1 = !controllers.empty();
    if (version_1 && std::ranges::count(split(controllers, ','), controller) == 0) continue;
    folders.push_back(root / "sys/fs/cgroup" / (version_1 ? controller : ""));
    for (const std::filesystem::path& part : std::filesystem::path(path).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

}  // namespace particlebench::bench::os
