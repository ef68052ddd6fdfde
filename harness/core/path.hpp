#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace particlebench::bench {

// Our text is UTF-8, and MinGW's library would take plain chars for Latin-1.
inline std::filesystem::path as_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace particlebench::bench
