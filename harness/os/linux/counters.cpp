#include "os/counters.hpp"

#include <linux/perf_event.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "os/posix/handles.hpp"

namespace particlebench::bench::os {
namespace {

Handle open_counter(Event event) {
  constexpr std::array<std::uint64_t, 5> codes{
      PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CACHE_MISSES,
      PERF_COUNT_HW_BRANCH_MISSES, PERF_COUNT_SW_PAGE_FAULTS};
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = event == Event::page_faults ? PERF_TYPE_SOFTWARE : PERF_TYPE_HARDWARE;
  attributes.config = codes[static_cast<std::size_t>(event)];
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.disabled = 1;
  // Counting the kernel too would need privileges.
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  return std::make_shared<Resource>(
      static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC)));
}

}  // namespace

Counters::Counters(std::span<const Event> events) {
  for (const Event event : events) {
    counters_.push_back(open_counter(event));
    if (counters_.back()->fd < 0) error_ = static_cast<std::errc>(errno);
  }
}

std::string Counters::refusal() const {
  int paranoia = 0;
  std::ifstream("/proc/sys/kernel/perf_event_paranoid") >> paranoia;
  return explain_refusal(error_, paranoia);
}

std::string explain_refusal(std::errc error, int paranoia) {
  if (error != std::errc::permission_denied && error != std::errc::operation_not_permitted)
    return "the OS offers none here";
  // Up to 2, anyone may count their own process in user mode.
  if (paranoia <= 2)
    return "a sandbox forbids perf_event_open; in Docker, --cap-add PERFMON allows it";
  return "kernel.perf_event_paranoid is " + std::to_string(paranoia) +
         ", which forbids them; `sudo sysctl kernel.perf_event_paranoid=2` allows them";
}

bool Counters::any_available() const {
  return std::any_of(counters_.begin(), counters_.end(),
                     [](const Handle& counter) { return counter->fd >= 0; });
}

void Counters::start() { prctl(PR_TASK_PERF_EVENTS_ENABLE); }
void Counters::stop() { prctl(PR_TASK_PERF_EVENTS_DISABLE); }

std::vector<std::optional<double>> Counters::totals() const {
  std::vector<std::optional<double>> totals;
  for (const Handle& counter : counters_) {
    struct {
      std::uint64_t count, enabled_ns, running_ns;
    } reading{};
    totals.emplace_back();
    if (read(counter->fd, &reading, sizeof reading) != sizeof reading || reading.running_ns == 0)
      continue;
    // With more events than registers, each is counted for part of the time.
    totals.back() = static_cast<double>(reading.count) * static_cast<double>(reading.enabled_ns) /
                    static_cast<double>(reading.running_ns);
  }
  return totals;
}

}  // namespace particlebench::bench::os
