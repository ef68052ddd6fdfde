#include "os/cpu_check.hpp"

#include <windows.h>

#include "particlebench/bench/measuring.hpp"

namespace particlebench::bench::os {

PARTICLEBENCH_RUN_FIRST(check_cpu)

void check_cpu() {
  // Older headers lack the names of these numbers.
  const auto require = [](const char* name, DWORD feature) {
    require_instructions(name, IsProcessorFeaturePresent(feature) != 0);
  };
  require("ssse3", 36);
  require("sse4.2", 38);
  require("avx", 39);
  require("avx2", 40);
  require("avx512f", 41);
}

}  // namespace particlebench::bench::os
