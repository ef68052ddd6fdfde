// A cell's rows, and the output folder: held by one run at a time, and whole at every moment.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "options/command_line.hpp"
#include "os/files.hpp"
#include "report/record.hpp"
#include "runner/cell_runner.hpp"

namespace particlebench::bench {

// A record with the columns that say where a case came from and what it is.
Record describe_case(const RunContext& context, const PlannedCell& planned, const Case& one);

// One record for each case that the user asked for.
std::vector<Record> summarise(const RunContext& context, const PlannedCell& planned,
                              const std::vector<CaseOutcome>& outcomes, const ProbeFloor& floor);

// Throws UsageError if the folder holds results that this run may not touch.
void refuse_to_replace(const std::string& folder, const RunSwitches& switches);

class ResultStore {
 public:
  // Throws UsageError if the folder is in use, unwritable, or holds results that it may not touch.
  ResultStore(const RunContext& context, const Plan& plan, const RunSwitches& switches);

  // False for a cell with a case that crashed, or that timed out if --timeout has changed since.
  bool has(const PlannedCell& planned) const;

  // Rewrites both files with this cell, in place of any earlier try. Throws std::system_error, and
  // then leaves them as they were.
  void add(const std::vector<Record>& cell);

  // In a large sweep, the last few cells wait in a journal until this, or a later add.
  void flush();

  const std::vector<Record>& records() const { return records_; }
  const std::filesystem::path& folder() const { return folder_; }

 private:
  void open(const RunSwitches& switches);
  void resume();
  const std::string& remember(const Record& record);  // returns its JSON
  void forget_cell(Record::Count cell);
  void write();

  std::filesystem::path folder_;
  os::Handle lock_;
  std::string head_json_;
  std::size_t planned_rows_;
  std::vector<Record> records_;
  std::vector<std::string> rows_json_;  // one for each record
  std::size_t unwritten_rows_ = 0;
  bool retry_timeouts_ = false;
};

}  // namespace particlebench::bench
