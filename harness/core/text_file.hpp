#pragma once

#include <cstddef>
#include <string>

namespace particlebench::bench {

// A user's file as UTF-8 with no BOM and with LF line ends, however it was saved.
// Throws UsageError if it cannot be read or is larger than the limit.
std::string read_text_file(const std::string& path, std::size_t limit_bytes);

}  // namespace particlebench::bench
