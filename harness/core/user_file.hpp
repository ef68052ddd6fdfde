// Reads the files that users write.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace particlebench::bench {

// A user's file as UTF-8 with no BOM and with LF line ends, however it was saved.
// Throws UsageError if it cannot be read or is larger than the limit.
std::string read_text_file(const std::string& path, std::size_t limit_bytes);

// Parses a user's JSON object, with comments allowed. Keys come back in lower case, with '_' for
// '-'. Throws UsageError for a syntax error (with its line), a repeated key or a newer schema.
nlohmann::json parse_user_json(std::string_view text, const std::string& source);
nlohmann::json read_user_json(const std::string& path);

// Throws UsageError, with the nearest match, if the object has any other key.
void require_known_keys(const nlohmann::json& object, const std::vector<std::string>& known,
                        const std::string& where);

}  // namespace particlebench::bench
