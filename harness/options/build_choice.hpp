// How a run's strategies are to be compiled.
#pragma once

#include <string>
#include <vector>

#include "core/text.hpp"

namespace particlebench::bench {

// The command line, as typed.
struct BuildFlags {
  Words sources;    // --with
  Words flags;      // --flags
  Words compilers;  // --compiler
  Words scripts;    // the command that starts ours, if one of them started this program
};

struct BuildChoice {
  std::string name;     // empty when it is the only one
  Words compiler;       // empty if this program cannot build
  Words flags;          // without ours
  bool is_own = false;  // the way that this program was built
  Words sources;
};

// Whether it takes MSVC's flags.
bool is_microsofts(const Words& compiler);

// At least one. Throws UsageError.
std::vector<BuildChoice> choose_builds(const BuildFlags& given);

}  // namespace particlebench::bench
