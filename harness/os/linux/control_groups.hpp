#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace particlebench::bench::os {

// The folders of this process's control groups and all their ancestors, in both versions. A limit
// in any of them applies.
std::vector<std::filesystem::path> control_groups(const std::string& controller,
                                                  const std::filesystem::path& root);

}  // namespace particlebench::bench::os
