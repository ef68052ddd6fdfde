#include "os/system.hpp"

#include <csignal>
#include <cstring>

namespace particlebench::bench::os {

void prepare_console() {}
void adopt_worker(int /*process*/) {}

std::string describe_ending(std::int64_t exit_status, int signal) {
  return signal != 0 ? strsignal(signal) : "exit status " + std::to_string(exit_status);
}

void ignore_write_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace particlebench::bench::os
