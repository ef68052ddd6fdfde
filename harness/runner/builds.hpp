// Gets a program that holds a run's cases, for each of its builds.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/worker_handle.hpp"

namespace particlebench::bench {

// Adds what the --with files register to the catalog. Throws UsageError.
void learn_users_names(const BuildChoice& choice);

// Of several, one that fails is reported and left out. Throws UsageError if none is left.
std::vector<Build> provide_builds(const std::vector<BuildChoice>& choices,
                                  const std::set<std::string>& cases);

}  // namespace particlebench::bench
