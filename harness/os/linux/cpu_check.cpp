// Compiled for the oldest CPU and run before every other initialiser, with nothing inline from the
// C++ library: the linker might pick a copy of that which was compiled for a newer CPU.
#include "os/cpu_check.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/errors.hpp"

namespace particlebench::bench::os {
namespace {

[[maybe_unused]] void require(const char* name_and_space, int supported) {
  if (supported != 0 || std::strstr(required_instructions, name_and_space) == nullptr) return;
  std::fprintf(stderr,
               "particlebench: this build needs the %sinstructions, which this CPU lacks; build it "
               "here, or with a lower PARTICLEBENCH_ARCH\n",
               name_and_space);
  std::_Exit(exit_usage);
}

[[gnu::constructor(101)]] void check_cpu_first() { check_cpu(); }

}  // namespace

void check_cpu() {
#if defined(__x86_64__)
  __builtin_cpu_init();
#define PARTICLEBENCH_REQUIRE(name) require(name " ", __builtin_cpu_supports(name))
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
#endif
}

}  // namespace particlebench::bench::os
