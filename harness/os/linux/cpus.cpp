#include "os/cpus.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <sstream>

#include "os/linux/control_groups.hpp"

namespace particlebench::bench::os {
namespace {

namespace fs = std::filesystem;

// 0 if there is none, or it is a word such as "max".
std::int64_t first_number(const fs::path& path) {
  std::int64_t number = 0;
  std::ifstream(path) >> number;
  return number;
}

// Such as "0-3,8".
std::vector<int> cpu_list(const fs::path& path) {
  std::vector<int> cpus;
  std::ifstream file(path);
  for (int first = 0; file >> first; file.ignore()) {
    int last = first;
    if (file.peek() == '-') file.ignore() >> last;
    for (int cpu = first; cpu <= last; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
}

}  // namespace

std::vector<int> allowed_cpus() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return {current_cpu()};
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  }
  return cpus;
}

std::vector<Cpu> describe_cpus(std::span<const int> ids, const fs::path& root) {
  const std::vector<int> atoms = cpu_list(root / "sys/devices/cpu_atom/cpus");
  std::vector<Cpu> cpus;
  for (const int id : ids) {
    const fs::path folder = root / "sys/devices/system/cpu" / ("cpu" + std::to_string(id));
    const auto number = [&](const char* name) {
      return static_cast<std::uint64_t>(first_number(folder / name));
    };
    // Arm states a capacity. On x86 that is mostly a constant, and the top clock tells cores apart.
    const std::uint64_t capacity = number("cpu_capacity");
    const std::uint64_t kilohertz = number("cpufreq/cpuinfo_max_freq");
    Cpu& cpu = cpus.emplace_back(
        Cpu{.id = id,
            .core = cpu_list(folder / "topology/thread_siblings_list"),
            .efficiency = std::ranges::count(atoms, id) != 0,
            .speed = std::max<std::uint64_t>(capacity, 1) * std::max<std::uint64_t>(kilohertz, 1),
            .last_cache_kib = number("cache/index3/size")});
    if (cpu.core.empty()) cpu.core = {id};
  }
  return cpus;
}

std::optional<double> cpu_quota(const fs::path& root) {
  std::optional<double> least;
  for (const fs::path& group : control_groups("cpu", root)) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
      quota = static_cast<double>(first_number(group / "cpu.cfs_quota_us"));
      period = static_cast<double>(first_number(group / "cpu.cfs_period_us"));
    }
    if (quota > 0 && period > 0) least = std::min(least.value_or(quota / period), quota / period);
  }
  return least;
}

std::map<int, std::uint64_t> busy_ticks() {
  std::map<int, std::uint64_t> ticks;
  std::ifstream file("/proc/stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    if (line.starts_with("cpu ")) continue;
    std::istringstream fields(line.substr(3));
    int cpu = 0;
    std::array<std::uint64_t, 3> user_nice_system{};
    fields >> cpu >> user_nice_system[0] >> user_nice_system[1] >> user_nice_system[2];
    ticks[cpu] = user_nice_system[0] + user_nice_system[1] + user_nice_system[2];
  }
  return ticks;
}

int current_cpu() { return sched_getcpu(); }

void pin_thread(std::span<const int> cpus) {
  if (cpus.empty()) return;
  cpu_set_t wanted;
  CPU_ZERO(&wanted);
  for (const int cpu : cpus) CPU_SET(cpu, &wanted);
  sched_setaffinity(0, sizeof wanted, &wanted);
}

void pin_with_later_threads(std::span<const int> cpus) { pin_thread(cpus); }

ThreadUsage thread_usage() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return {static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9,
          usage.ru_nvcsw};
}

}  // namespace particlebench::bench::os
