#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace particlebench::bench {

inline constexpr std::size_t screen_width = 110;

using TextRow = std::vector<std::string>;

// `alignment` has an 'l' or an 'r' for each column. A column with nothing under its heading, the
// first row, is left out.
void print_table(std::ostream& out, const std::vector<TextRow>& rows, std::string_view alignment,
                 std::string_view separator = "  ");

}  // namespace particlebench::bench
