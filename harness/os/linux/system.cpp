#include "os/system.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <csignal>
#include <fstream>

#include "os/counters.hpp"
#include "os/libuv.hpp"
#include "os/posix/handles.hpp"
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

// A file in memory with no name, whose descriptor children inherit.
SharedFile::SharedFile(std::string_view bytes) {
  const Resource created(memfd_create("particlebench", MFD_CLOEXEC));
  // Above the low descriptors, which a child gets for its channel and its output.
  file_ = std::make_shared<Resource>(fcntl(created.fd, F_DUPFD, 10));
  if (file_->fd < 0) throw_errno("cannot create a file in memory");
  check_libuv(write_all(file_->fd, bytes), "cannot write a file in memory");
  path_ = "/proc/self/fd/" + std::to_string(file_->fd);
}

}  // namespace particlebench::bench::os
