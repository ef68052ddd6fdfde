#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace particlebench::bench {

// Reads named columns from CSV as spreadsheets save it: with commas, semicolons, tabs or bars,
// columns in any order and case, quoted fields, blank rows and title rows. A field lies on one
// line.
class CsvReader {
 public:
  // Throws UsageError if no line near the top has all the columns.
  CsvReader(std::string_view text, std::vector<std::string> columns, std::size_t name_column,
            std::string source)
      : rest_(text),
        columns_(std::move(columns)),
        name_column_(name_column),
        source_(std::move(source)) {
    if (trim(text).empty()) throw UsageError(source_ + " is empty");
    constexpr std::size_t most_title_rows = 50;
    std::vector<std::string> fewest_missing = columns_;
    while (!rest_.empty() && line_ < most_title_rows) {
      const std::string_view line = next_line();
      for (const char separator : {',', ';', '\t', '|'}) {
        separator_ = separator;
        split_fields(line);
        header_width_ = fields_.size();
        const std::vector<std::string> missing = locate_columns();
        if (missing.empty()) return;
        if (missing.size() < fewest_missing.size()) fewest_missing = missing;
      }
    }
    throw UsageError(source_ + " needs the header " + join(columns_, ",") + ", and has no column " +
                     in_quotes(fewest_missing.front()));
  }

  // Moves to the next row that holds data.
  bool next_row() {
    const auto blank = [](std::string_view field) { return field.empty(); };
    while (!rest_.empty()) {
      split_fields(next_line());
      if (std::all_of(fields_.begin(), fields_.end(), blank) || is_comment()) continue;
      if (lower(field(0)) == columns_[0]) continue;  // the header again, in joined files
      const auto surplus =
          fields_.begin() + static_cast<std::ptrdiff_t>(std::min(header_width_, fields_.size()));
      if (!std::all_of(surplus, fields_.end(), blank))
        fail("the row has more fields than the header");
      return true;
    }
    return false;
  }

  // By position in `columns`; trimmed, and empty where the row is short.
  std::string_view field(std::size_t column) const {
    return positions_[column] < fields_.size() ? fields_[positions_[column]] : std::string_view();
  }

  std::size_t line() const { return line_; }

  [[noreturn]] void fail(const std::string& problem) const {
    throw UsageError(source_ + ", line " + std::to_string(line_) + ": " + problem);
  }

 private:
  // A name may start with '#' too, as may a column that is not ours. Then the row has its number.
  bool is_comment() const {
    if (!fields_.front().starts_with('#')) return false;
    for (std::size_t column = 0; column < positions_.size(); ++column) {
      if (positions_[column] == 0 && column != name_column_) return true;
    }
    return field(0).empty() || field(0).front() < '0' || field(0).front() > '9';
  }

  std::string_view next_line() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
    ++line_;
    return line;
  }

  void split_fields(std::string_view line) {
    fields_.clear();
    bool inside_quotes = false;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= line.size(); ++i) {
      if (i < line.size() && line[i] == '"') inside_quotes = !inside_quotes;
      if (i < line.size() && (inside_quotes || line[i] != separator_)) continue;
      std::string_view field = trim(line.substr(start, i - start));
      if (field.size() > 1 && field.front() == '"' && field.back() == '"')
        field = trim(field.substr(1, field.size() - 2));
      fields_.push_back(field);
      start = i + 1;
    }
  }

  // Returns the columns that the current fields lack.
  std::vector<std::string> locate_columns() {
    std::vector<std::string> missing;
    positions_.clear();
    for (const std::string& column : columns_) {
      const auto names_it = [&](std::string_view field) { return lower(field) == column; };
      const auto found = std::find_if(fields_.begin(), fields_.end(), names_it);
      if (found == fields_.end()) missing.push_back(column);
      if (std::count_if(found, fields_.end(), names_it) > 1)
        fail("the column " + in_quotes(column) + " appears twice");
      positions_.push_back(static_cast<std::size_t>(found - fields_.begin()));
    }
    return missing;
  }

  std::string_view rest_;
  std::vector<std::string> columns_;  // the first holds a number
  std::size_t name_column_;
  std::string source_;
  char separator_ = ',';
  std::size_t line_ = 0;
  std::size_t header_width_ = 0;
  std::vector<std::size_t> positions_;
  std::vector<std::string_view> fields_;
};

}  // namespace particlebench::bench
