#include "report/record.hpp"

#include "core/text.hpp"

namespace particlebench::bench {
namespace {

// A spreadsheet runs a cell that starts like a formula, even in quotes. An apostrophe keeps it
// text. Text that already starts with one gets another, so that a reader can always take one off.
std::string cell(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \n");
  const bool active = first != std::string::npos &&
                      std::string_view("=+-@\t\r'").find(text[first]) != std::string_view::npos;
  std::string guarded = active ? "'" + text : text;
  if (guarded.find_first_of(",;\"\t\n\r") == std::string::npos) return guarded;
  std::string escaped = "\"";
  for (const char letter : guarded) escaped.append(letter == '"' ? 2 : 1, letter);
  return escaped + "\"";
}

std::string cell(const Record::Count& count) { return count ? std::to_string(*count) : ""; }
std::string cell(const Record::Real& number) { return number ? shortest(*number) : ""; }

}  // namespace

std::string to_csv(const std::vector<Record>& records) {
  std::string csv;
  const Record blank;
  for_each_column(blank,
                  [&](const char* name, const auto& /*value*/) { csv.append(name).append(","); });
  csv.back() = '\n';
  for (const Record& record : records) {
    for_each_column(record, [&](const char* /*name*/, const auto& value) {
      csv.append(cell(value)).append(",");
    });
    csv.back() = '\n';
  }
  return csv;
}

}  // namespace particlebench::bench
