#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace particlebench::bench {

// Reads named columns from CSV as spreadsheets save it: with commas, semicolons, tabs or bars,
// columns in any order and case, quoted fields, blank rows and title rows. A field lies on one
// line.
class CsvReader {
 public:
  // Throws UsageError if no line near the top has all the columns.
  CsvReader(std::string_view text, std::vector<std::string> columns, std::size_t name_column,
            std::string source);

  // Moves to the next row that holds data.
  bool next_row();

  // By position in `columns`; trimmed, and empty where the row is short.
  std::string_view field(std::size_t column) const;

  std::size_t line() const { return line_; }
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  bool is_comment() const;
  std::string_view next_line();
  void split_fields(std::string_view line);
  std::vector<std::string> locate_columns();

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
