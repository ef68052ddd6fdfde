// Small text helpers. None of them depends on the locale.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace particlebench::bench {

using Words = std::vector<std::string>;
Words joined(const std::vector<Words>& lists);

// Empty if it is not set.
std::string environment(const char* name);

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// A user's text for a one-line message: in quotes, shortened, and printable.
std::string in_quotes(std::string_view text);
// Escapes what a terminal would act on or hide, such as a colour code or a direction override.
std::string printable(std::string_view text);

bool is_utf8(std::string_view text);

// "unknown kernel 'eular'; did you mean 'euler'?"
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known);

// The whole text must be a finite number.
std::optional<double> to_number(std::string_view text);
std::optional<std::uint64_t> to_unsigned(std::string_view text);

std::string shortest(double number);                 // reads back exactly
std::string significant(double number, int digits);  // never with an exponent
std::string with_commas(std::uint64_t number);
std::string counted(std::uint64_t count, const std::string& noun);  // "1 cell", "2 cells"
std::string human_bytes(double bytes);
std::string human_time(double seconds);
std::string hexadecimal(std::uint64_t number);

// Our text is UTF-8, and MinGW's library would take plain chars for Latin-1.
inline std::filesystem::path as_path(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace particlebench::bench
