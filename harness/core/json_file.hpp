#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace particlebench::bench {

// Parses a user's JSON object, with comments allowed. Keys come back in lower case, with '_' for
// '-'. Throws UsageError for a syntax error (with its line), a repeated key or a newer schema.
nlohmann::json parse_user_json(std::string_view text, const std::string& source);
nlohmann::json read_user_json(const std::string& path);

// Throws UsageError, with the nearest match, if the object has any other key.
void require_known_keys(const nlohmann::json& object, const std::vector<std::string>& known,
                        const std::string& where);

}  // namespace particlebench::bench
