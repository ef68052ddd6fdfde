// Each command returns the exit status, or throws UsageError or Interrupted.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "options/command_line.hpp"

namespace particlebench::bench {

int sweep_command(Command command, const CommandLine& line);  // run and alloc
int tune_command(const CommandLine& line);
int list_command(const CommandLine& line);
int verify_command(const CommandLine& line);
int gbench_command(const CommandLine& line);

// For scripts/package: leaves a program with those cases in a folder, with the sweep and its files.
void pack(const CommandLine& line, const Sweep& sweep, const std::set<std::string>& cases);

// For a command that calls its cases in its own process. If this program lacks any, one that has
// them carries the command out, and this gives its exit status.
std::optional<int> hand_over_unless_held(const CommandLine& line,
                                         const std::set<std::string>& cases);

}  // namespace particlebench::bench
