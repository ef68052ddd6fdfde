// macOS neither pins a thread nor says where it runs, so the CPUs' numbers serve only to count
// them.
#include "os/cpus.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <numeric>

#include "os/macos/sysctl.hpp"

namespace particlebench::bench::os {
namespace {

int count_of(const char* name) { return std::max(1, static_cast<int>(system_number(name))); }

}  // namespace

std::vector<int> allowed_cpus() {
  std::vector<int> cpus(static_cast<std::size_t>(count_of("hw.logicalcpu")));
  std::iota(cpus.begin(), cpus.end(), 0);
  return cpus;
}

std::vector<Cpu> describe_cpus(std::span<const int> ids, const std::filesystem::path& /*root*/) {
  const int fast =
      count_of(count_of("hw.nperflevels") > 1 ? "hw.perflevel0.logicalcpu" : "hw.logicalcpu");
  const int on_a_core = std::max(1, count_of("hw.logicalcpu") / count_of("hw.physicalcpu"));
  std::vector<Cpu> cpus;
  for (const int id : ids) {
    Cpu& cpu = cpus.emplace_back(Cpu{.id = id, .efficiency = id >= fast});
    for (int i = 0; i < on_a_core; ++i) cpu.core.push_back(id - id % on_a_core + i);
  }
  return cpus;
}

std::map<int, std::uint64_t> busy_ticks() { return {}; }
int current_cpu() { return 0; }

// The scheduler gives this class the performance cores.
void pin_thread(std::span<const int> /*cpus*/) {
  pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
}

void pin_with_later_threads(std::span<const int> cpus) { pin_thread(cpus); }

ThreadUsage thread_usage() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {static_cast<double>(clock_gettime_nsec_np(CLOCK_THREAD_CPUTIME_ID)) / 1e9,
          usage.ru_nvcsw};
}

}  // namespace particlebench::bench::os
