#pragma once

#include <string>

#include "core/workload.hpp"

namespace particlebench::bench {

// Throws UsageError, naming the emitter and the key, for anything that it cannot use.
Workload read_workload_file(const std::string& path);

}  // namespace particlebench::bench
