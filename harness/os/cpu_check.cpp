// Run before every other initialiser, with nothing inline from the C++ library: the linker might
// pick a copy of that which was compiled for a newer CPU.
#include "os/cpu_check.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "configured.hpp"
#include "core/errors.hpp"

namespace particlebench::bench::os {

constexpr const char* remedy =
    *packed_for == 0     ? "build it here, or with a lower PARTICLEBENCH_ARCH"
    : *packed_for == 'x' ? "pack it with --target x86-64, and no --flags that ask for them"
    : std::string_view(packed_for) == "armhf"
        ? "pack it with --target armhf --flags=-O2, which needs neither NEON nor VFPv4"
        : "pack it with --target arm64, and no --flags that ask for them";

void require_instructions(const char* name, bool supported) {
  char entry[32];
  std::snprintf(entry, sizeof entry, "%s=1", name);
  if (supported || std::strstr(required_instructions, entry) == nullptr) return;
  std::fprintf(stderr,
               "particlebench: this build needs the %s instructions, which this CPU lacks; %s\n",
               name, remedy);
  std::fflush(stderr);
  std::_Exit(exit_usage);
}

}  // namespace particlebench::bench::os
