// Ends the program as skipped on an older CPU, before any static constructor can run AVX2 code.
#include <cstdio>
#include <cstdlib>

[[gnu::constructor(101)]] static void skip_without_avx2() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("fma")) {
    return;
  }
  std::fputs("skipped: this CPU lacks AVX2\n", stderr);
  std::_Exit(SKIP_RETURN_CODE);
}
