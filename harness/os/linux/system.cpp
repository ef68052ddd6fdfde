#include "os/system.hpp"

#include <sys/prctl.h>

#include <csignal>
#include <fstream>

#include "os/counters.hpp"
#include "os/process.hpp"

namespace particlebench::bench::os {

const char* const preload_variable = "LD_PRELOAD";

Capabilities capabilities() {
  static const Capabilities found = [] {
    const Counters counters(hardware_events);
    return Capabilities{.pinning = true,
                        .counters = counters.any_available(),
                        .preloading = true,
                        .why_no_counters = counters.refusal()};
  }();
  return found;
}

std::string own_program() { return "/proc/self/exe"; }

void follow_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "particlebench");
  // When memory runs out, the kernel should pick a worker and not the run that holds the results.
  std::ofstream("/proc/self/oom_score_adj") << "1000";
}

}  // namespace particlebench::bench::os
