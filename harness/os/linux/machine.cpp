#include "os/machine.hpp"

#include <benchmark/benchmark.h>
#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>

#include "core/text.hpp"

namespace particlebench::bench::os {
namespace {

using namespace std::chrono_literals;

std::string value_in(const char* path, std::string_view key, char separator) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    std::erase(line, '"');
    return std::string(trim(std::string_view(line).substr(line.find(separator) + 1)));
  }
  return "";
}

Machine describe_machine() {
  const benchmark::CPUInfo& info = benchmark::CPUInfo::Get();
  utsname names{};
  uname(&names);
  Machine result{.cpu = value_in("/proc/cpuinfo", "model name", ':'),
                 .host = names.nodename,
                 .system = value_in("/etc/os-release", "PRETTY_NAME", '=') + ", " + names.sysname +
                           " " + split(names.release, '-').front(),
                 .cpus = info.num_cpus,
                 .frequency_scaling = info.scaling == benchmark::CPUInfo::ENABLED,
                 .load = info.load_avg.empty() ? 0 : info.load_avg.front()};
  if (result.cpu.empty()) result.cpu = names.machine;
  for (const auto& cache : info.caches) {
    if (cache.type != "Instruction" && cache.level >= 1 && cache.level <= 3) {
      result.cache_bytes[static_cast<std::size_t>(cache.level - 1)] =
          static_cast<std::uint64_t>(cache.size);
    }
  }
  return result;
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

}  // namespace

const Machine& machine() {
  static const Machine described = describe_machine();
  return described;
}

std::vector<int> cpus_idlest_first() {
  std::map<int, std::uint64_t> before = busy_ticks();
  std::this_thread::sleep_for(50ms);
  std::map<int, std::uint64_t> after = busy_ticks();
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  const int current = sched_getcpu();
  std::vector<int> cpus{current};
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (cpu != current && CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  }
  // Among equals our own comes first, so that runs which start together pick different ones.
  std::stable_sort(cpus.begin(), cpus.end(),
                   [&](int a, int b) { return after[a] - before[a] < after[b] - before[b]; });
  return cpus;
}

void pin_thread(std::span<const int> cpus) {
  if (cpus.empty()) return;
  cpu_set_t wanted;
  CPU_ZERO(&wanted);
  for (const int cpu : cpus) CPU_SET(cpu, &wanted);
  sched_setaffinity(0, sizeof wanted, &wanted);
}

std::optional<double> ticks_per_second() {
#if defined(__x86_64__)
  static const double rate = [] {
    const auto start = std::chrono::steady_clock::now();
    const std::uint64_t first = __builtin_ia32_rdtsc();
    std::this_thread::sleep_for(20ms);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return static_cast<double>(__builtin_ia32_rdtsc() - first) / elapsed.count();
  }();
  return rate;
#else
  return std::nullopt;
#endif
}

}  // namespace particlebench::bench::os
