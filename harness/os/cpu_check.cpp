// Run before every other initialiser, with nothing inline from the C++ library: the linker might
// pick a copy of that which was compiled for a newer CPU.
#include "os/cpu_check.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/errors.hpp"

namespace particlebench::bench::os {

void require_instructions(const char* name_and_space, bool supported) {
  if (supported || std::strstr(required_instructions, name_and_space) == nullptr) return;
  std::fprintf(stderr,
               "particlebench: this build needs the %sinstructions, which this CPU lacks; build it "
               "here, or with a lower PARTICLEBENCH_ARCH\n",
               name_and_space);
  std::fflush(stderr);
  std::_Exit(exit_usage);
}

}  // namespace particlebench::bench::os
