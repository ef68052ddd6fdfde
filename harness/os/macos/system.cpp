#include "os/system.hpp"

#include <mach/mach_time.h>
#include <sys/event.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <thread>

#include "core/errors.hpp"
#include "os/counters.hpp"

namespace particlebench::bench::os {

Capabilities capabilities() {
  mach_timebase_info_data_t tick{};
  mach_timebase_info(&tick);
  return {.why_no_counters = Counters({}).refusal(),
          .clock_tick_ns = static_cast<double>(tick.numer) / tick.denom};
}

// A parent that died before this has closed the channel, which ends the worker too.
void follow_parent() {
  const int queue = kqueue();
  struct kevent watch{};
  EV_SET(&watch, getppid(), EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, nullptr);
  if (kevent(queue, &watch, 1, nullptr, 0, nullptr) != 0) return;
  std::thread([queue] {
    struct kevent death{};
    int events = 0;
    do {
      events = kevent(queue, nullptr, 0, &death, 1, nullptr);
    } while (events < 0 && errno == EINTR);
    if (events == 1) std::_Exit(exit_failed);
  }).detach();
}

}  // namespace particlebench::bench::os
