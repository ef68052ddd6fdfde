// What differs between systems, apart from files, memory and counters.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace particlebench::bench::os {

// A system may lack any of these. What needs one is then skipped or left empty.
struct Capabilities {
  bool pinning = false;
  bool counters = false;
  bool preloading = false;
  std::string why_no_counters;
  double clock_tick_ns = 1;
};

Capabilities capabilities();

// Makes standard output and error take UTF-8 and terminal escapes.
void prepare_console();

// Splits a command as this system's shell would, and runs nothing. Throws UsageError.
std::vector<std::string> shell_words(const std::string& text);

// For process.cpp.
extern const char* const preload_variable;
// One of these two, by system, makes a worker die with its runner.
void adopt_worker(int process);
void follow_parent();
std::string describe_ending(std::int64_t exit_status, int signal);
void ignore_write_signals();

}  // namespace particlebench::bench::os
