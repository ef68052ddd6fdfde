#include "os/cpu_check.hpp"

#ifdef __linux__
#include <sys/auxv.h>
#endif

#include "particlebench/bench/measuring.hpp"

namespace particlebench::bench::os {

PARTICLEBENCH_RUN_FIRST(check_cpu)

void check_cpu() {
#if defined(__x86_64__)
  __builtin_cpu_init();
#define PARTICLEBENCH_REQUIRE(name) require_instructions(name, __builtin_cpu_supports(name) != 0)
  PARTICLEBENCH_REQUIRE("ssse3");
  PARTICLEBENCH_REQUIRE("sse4.2");
  PARTICLEBENCH_REQUIRE("popcnt");
  PARTICLEBENCH_REQUIRE("avx");
  PARTICLEBENCH_REQUIRE("avx2");
  PARTICLEBENCH_REQUIRE("fma");
  PARTICLEBENCH_REQUIRE("bmi2");
  PARTICLEBENCH_REQUIRE("avx512f");
  PARTICLEBENCH_REQUIRE("avx512vl");
  PARTICLEBENCH_REQUIRE("avx512bw");
  PARTICLEBENCH_REQUIRE("avx512dq");
  PARTICLEBENCH_REQUIRE("avx512vbmi");
  PARTICLEBENCH_REQUIRE("avx512vbmi2");
  PARTICLEBENCH_REQUIRE("avx512vpopcntdq");
#elif defined(__linux__) && defined(__aarch64__)
  require_instructions("atomics", (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0);
  require_instructions("sve", (getauxval(AT_HWCAP) & HWCAP_SVE) != 0);
#elif defined(__linux__) && defined(__arm__)
  require_instructions("neon", (getauxval(AT_HWCAP) & HWCAP_ARM_NEON) != 0);
  require_instructions("vfpv4", (getauxval(AT_HWCAP) & HWCAP_ARM_VFPv4) != 0);
#endif
}

}  // namespace particlebench::bench::os
