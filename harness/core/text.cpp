#include "core/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/join.hpp>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/text_icu.hpp"

namespace particlebench::bench {
namespace {

template <class... Arguments>
std::string chars(Arguments... arguments) {
  std::array<char, 400> buffer{};
  return {buffer.data(),
          std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

bool took_all(std::string_view text, auto parsed) {
  return parsed.ec == std::errc() && parsed.ptr == text.data() + text.size();
}

// Its code, which is negative for bytes that are not UTF-8, and its length.
std::pair<UChar32, std::size_t> first_letter(std::string_view text) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 code = 0;
  std::size_t length = 0;
  U8_NEXT(bytes, length, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions)
  return {code, length};
}

// As Python writes it, and so as the scripts do.
std::string escaped(UChar32 code) {
  if (code == '\n') return "\\n";
  const std::string digits = hexadecimal(static_cast<std::uint64_t>(code));
  if (code <= 0xff) return "\\x" + digits.substr(digits.size() - 2);
  if (code <= 0xffff) return "\\u" + digits.substr(digits.size() - 4);
  return "\\U" + digits.substr(digits.size() - 8);
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

Words joined(const std::vector<Words>& lists) {
  Words all;
  for (const Words& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.emplace_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return boost::algorithm::join(parts, std::string(separator));
}

std::string printable(std::string_view text) {
  constexpr std::uint32_t unseen = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK;
  std::string result;
  while (!text.empty()) {
    const auto [code, length] = first_letter(text);
    if (code < 0) {
      for (const char byte : text.substr(0, length))
        result += escaped(static_cast<unsigned char>(byte));
    } else if ((U_GET_GC_MASK(code) & unseen) != 0) {
      result += escaped(code);
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::size_t end = 0;
  while (end < std::min(longest, text.size())) end += first_letter(text.substr(end)).second;
  return "'" + printable(text.substr(0, end)) + (end < text.size() ? "...'" : "'");
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known) {
  const std::string message = "unknown " + std::string(what) + " " + in_quotes(name);
  const std::string wanted = lower(name.substr(0, 64));
  const auto nearest =
      std::min_element(known.begin(), known.end(), [&](const auto& a, const auto& b) {
        return edit_distance(wanted, a) < edit_distance(wanted, b);
      });
  const bool close = edit_distance(wanted, *nearest) * 2 <= nearest->size() + 1;
  if (!close && known.size() <= 12) return message + "; the choices are " + join(known, ", ");
  if (!close) return message + "; the nearest is " + in_quotes(*nearest);
  return message + "; did you mean " + in_quotes(*nearest) + "?";
}

std::optional<double> to_number(std::string_view text) {
  double number = 0;
  // std::from_chars reads a double only from macOS 26.
  const auto parsed = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  return took_all(text, parsed) && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> to_unsigned(std::string_view text) {
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return took_all(text, parsed) ? std::optional(number) : std::nullopt;
}

std::string shortest(double number) { return chars(number, std::chars_format::fixed); }

std::string significant(double number, int digits) {
  if (number == 0) return "0";
  const int before_point = static_cast<int>(std::floor(std::log10(std::abs(number)))) + 1;
  return chars(number, std::chars_format::fixed, std::clamp(digits - before_point, 0, 30));
}

std::string with_commas(std::uint64_t number) {
  std::string digits = chars(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t count, const std::string& noun) {
  return with_commas(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string human_bytes(double bytes) {
  if (std::abs(bytes) < 1000) return chars(std::llround(bytes)) + " B";
  for (const char* unit : {" KiB", " MiB", " GiB"}) {
    bytes /= 1024;
    if (std::abs(bytes) < 1000) return significant(bytes, 3) + unit;
  }
  return significant(bytes / 1024, 3) + " TiB";
}

std::string human_time(double seconds) {
  if (seconds < 1e-6) return chars(std::llround(seconds * 1e9)) + " ns";
  if (seconds < 1e-3) return significant(seconds * 1e6, 3) + " us";
  if (seconds < 1) return significant(seconds * 1e3, 3) + " ms";
  if (seconds < 120) return significant(seconds, 2) + " s";
  if (seconds < 7200) return significant(seconds / 60, 2) + " min";
  if (seconds < 172800) return significant(seconds / 3600, 2) + " h";
  return significant(seconds / 86400, 2) + " days";
}

std::string hexadecimal(std::uint64_t number) {
  const std::string digits = chars(number, 16);
  return "0x" + std::string(16 - digits.size(), '0') + digits;
}

}  // namespace particlebench::bench
