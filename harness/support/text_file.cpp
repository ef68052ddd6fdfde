#include "support/text_file.hpp"

#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "support/errors.hpp"
#include "support/text.hpp"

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
  if (const auto size = std::filesystem::file_size(path, not_a_plain_file); !not_a_plain_file) {
    check_size(size);
    bytes.reserve(size);
  }
  std::ifstream file(path, std::ios::binary);
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    check_size(bytes.size());
  }
  if (!file.eof()) throw UsageError("cannot read " + in_quotes(path) + ": " + std::strerror(errno));
  return bytes;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto high = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 0 : 1)]);
    const auto low = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 1 : 0)]);
    units[i] = static_cast<char16_t>(high << 8 | low);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

void normalise_line_ends(std::string& text) {
  std::size_t kept = 0;
  char previous = 0;
  for (const char letter : text) {
    if (letter != '\n' || previous != '\r') text[kept++] = letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  text.resize(kept);
}

}  // namespace

std::string read_text_file(const std::string& path, std::size_t limit_bytes) {
  std::string text = read_bytes(path, limit_bytes);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    text = from_utf16(text, text.front() == '\xfe');
  } else if (text.size() > 1 && (text[0] == '\0') != (text[1] == '\0')) {
    text = from_utf16(text, text.front() == '\0');
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  normalise_line_ends(text);
  return text;
}

}  // namespace particlebench::bench
