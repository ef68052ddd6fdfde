#include "report/text_table.hpp"

#include <algorithm>
#include <boost/format.hpp>

#include "core/text.hpp"

namespace particlebench::bench {

void print_table(std::ostream& out, const std::vector<TextRow>& rows, std::string_view alignment,
                 std::string_view separator) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < alignment.size(); ++column) {
    const auto cell = [&](const TextRow& row) {
      return column < row.size() ? row[column] : std::string();
    };
    if (std::all_of(rows.begin() + 1, rows.end(),
                    [&](const TextRow& row) { return cell(row).empty(); }))
      continue;
    std::size_t width = 0;
    for (const TextRow& row : rows) width = std::max(width, cell(row).size());
    boost::format padded((alignment[column] == 'l' ? "%s%-" : "%s%") + std::to_string(width) + "s");
    for (std::size_t i = 0; i < rows.size(); ++i)
      lines[i] += (padded % (lines[i].empty() ? "" : separator) % cell(rows[i])).str();
  }
  for (const std::string& line : lines) {
    if (!trim(line).empty()) out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

}  // namespace particlebench::bench
