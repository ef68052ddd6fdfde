#include "os/machine.hpp"

#include <benchmark/benchmark.h>
#include <sys/utsname.h>

#include <chrono>
#include <fstream>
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

}  // namespace

const Machine& machine() {
  static const Machine described = describe_machine();
  return described;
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
