// Ends the program as skipped on an older CPU, before any static constructor can run newer code.
#include <cstdio>
#include <cstdlib>

[[gnu::constructor(101)]] static void skip_on_older_cpu() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports(NEEDED_FEATURE)) return;
  std::fputs("skipped: this CPU lacks " NEEDED_FEATURE "\n", stderr);
  std::_Exit(SKIP_RETURN_CODE);
}
