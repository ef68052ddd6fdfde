#include "core/user_file.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/text_icu.hpp"

namespace particlebench::bench {
namespace {

std::string read_bytes(const std::string& path, std::size_t limit_bytes) {
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes <= limit_bytes) return;
    throw UsageError(in_quotes(path) + " is over the limit of " +
                     human_bytes(static_cast<double>(limit_bytes)));
  };
  std::string bytes;
  std::error_code not_a_plain_file;
  if (const auto size = std::filesystem::file_size(as_path(path), not_a_plain_file);
      !not_a_plain_file) {
    check_size(size);
    bytes.reserve(size);
  }
  std::ifstream file(as_path(path), std::ios::binary);
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    check_size(bytes.size());
  }
  if (!file.eof()) throw UsageError("cannot read " + in_quotes(path) + ": " + std::strerror(errno));
  return bytes;
}

// In whichever encoding ICU takes it to be.
std::string as_utf8(const std::string& bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UCharsetDetector, decltype(&ucsdet_close)> detector(ucsdet_open(&status),
                                                                            ucsdet_close);
  const auto size = static_cast<std::int32_t>(bytes.size());
  ucsdet_setText(detector.get(), bytes.data(), size, &status);
  const UCharsetMatch* const match = ucsdet_detect(detector.get(), &status);
  if (match == nullptr) return bytes;
  const char* const encoding = ucsdet_getName(match, &status);
  const auto convert = [&](char* out, std::int32_t room) {
    status = U_ZERO_ERROR;
    return ucnv_convert("UTF-8", encoding, out, room, bytes.data(), size, &status);
  };
  const std::int32_t length = convert(nullptr, 0);
  std::string text(static_cast<std::size_t>(length), '\0');
  convert(text.data(), length);
  return text;
}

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

std::string read_text_file(const std::string& path, std::size_t limit_bytes) {
  std::string text = read_bytes(path, limit_bytes);
  // A guess from letter frequencies could take English with one accent for Latin-1.
  if (!is_utf8(text) || std::string_view(text).substr(0, 2).find('\0') != std::string::npos)
    text = as_utf8(text);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (text.find('\r') != std::string::npos) text = boost::replace_all_copy(text, "\r\n", "\n");
  std::replace(text.begin(), text.end(), '\r', '\n');
  return text;
}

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
