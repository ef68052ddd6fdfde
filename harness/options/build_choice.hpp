// How a run's strategies are to be compiled.
#pragma once

#include <string>
#include <vector>

namespace particlebench::bench {

// The command line, as typed.
struct BuildFlags {
  std::vector<std::string> sources;   // --with
  std::vector<std::string> flags;     // --flags
  std::vector<std::string> compared;  // --build, each COMPILER=FLAGS
};

struct BuildChoice {
  std::string name;  // empty when it is the only one
  std::string compiler;
  std::string flags;
  bool for_this_cpu = false;
  bool is_own = false;  // the way that this program was built
  std::vector<std::string> sources;
};

// At least one. Throws UsageError.
std::vector<BuildChoice> choose_builds(const BuildFlags& given);

}  // namespace particlebench::bench
