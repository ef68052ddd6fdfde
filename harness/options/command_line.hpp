#pragma once

#include <optional>
#include <string>
#include <vector>

#include "options/sweep.hpp"

namespace particlebench::bench {

struct RunSwitches {
  bool force = false;
  bool resume = false;
  bool dry_run = false;
  bool detail = false;
};

struct CommandLine {
  std::vector<std::string> words;  // the command, and then the rest
  std::string command;
  SweepFlags sweep;
  RunSwitches switches;
  std::string pack_into;                     // a folder, in place of running
  std::string classes;                       // for tune
  std::string code_for;                      // for list
  bool workload_names = false;               // for list
  std::vector<std::string> benchmark_flags;  // for gbench
};

// Nothing after --help or --version, which it has printed. Throws UsageError.
std::optional<CommandLine> parse_command_line(int argc, char** argv);

}  // namespace particlebench::bench
