#include "core/json_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/text_file.hpp"

namespace particlebench::bench {
namespace {

using nlohmann::json;

constexpr int newest_schema = 1;
constexpr int deepest_nesting = 16;
constexpr std::size_t largest_file = std::size_t{4} << 20;

std::string normalised(const std::string& key) {
  std::string result = lower(trim(key));
  std::replace(result.begin(), result.end(), '-', '_');
  return result;
}

// NOLINTNEXTLINE(misc-no-recursion): the parser has limited the depth
json with_normalised_keys(const json& value) {
  if (!value.is_structured()) return value;
  json result = value.is_object() ? json::object() : json::array();
  for (const auto& item : value.items()) {
    if (value.is_array()) {
      result.push_back(with_normalised_keys(item.value()));
    } else {
      result[normalised(item.key())] = with_normalised_keys(item.value());
    }
  }
  return result;
}

json parse(std::string_view text, const std::string& source) {
  std::vector<std::set<std::string>> open_objects;
  const auto check = [&](int depth, json::parse_event_t event, const json& value) {
    if (depth > deepest_nesting)
      throw UsageError(source + " nests deeper than the limit of 16 levels");
    if (event == json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == json::parse_event_t::object_end) open_objects.pop_back();
    if (event == json::parse_event_t::key &&
        !open_objects.back().insert(normalised(value)).second) {
      throw UsageError(source + " has the key " + in_quotes(value.get<std::string>()) + " twice");
    }
    return true;
  };
  try {
    return json::parse(text, check, true, true);
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    throw UsageError(source + ": " + printable(message.substr(message.find("] ") + 2, 300)));
  }
}

}  // namespace

json parse_user_json(std::string_view text, const std::string& source) {
  if (trim(text).empty()) throw UsageError(source + " is empty");
  json document = with_normalised_keys(parse(text, source));
  if (!document.is_object()) throw UsageError(source + " must hold one JSON object, in { }");
  if (const json schema = document.value("schema", json(newest_schema));
      schema != newest_schema && schema != std::to_string(newest_schema)) {
    throw UsageError(source + " has schema " + schema.dump() +
                     ", and this particlebench reads schema 1");
  }
  document.erase("schema");
  return document;
}

json read_user_json(const std::string& path) {
  return parse_user_json(read_text_file(path, largest_file), printable(path));
}

void require_known_keys(const json& object, const std::vector<std::string>& known,
                        const std::string& where) {
  if (!object.is_object()) throw UsageError(where + " must be an object, in { }");
  for (const auto& item : object.items()) {
    if (std::find(known.begin(), known.end(), item.key()) == known.end()) {
      throw UsageError(where + ": " + unknown_name("key", item.key(), known));
    }
  }
}

}  // namespace particlebench::bench
