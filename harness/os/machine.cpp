#include "os/machine.hpp"

#include <benchmark/benchmark.h>

#include <chrono>
#include <thread>

#include "core/text.hpp"
#include "os/libuv.hpp"
#include "particlebench/bench/measuring.hpp"

namespace particlebench::bench::os {
namespace {

Machine describe_machine() {
  const benchmark::CPUInfo& info = benchmark::CPUInfo::Get();
  uv_utsname_t names{};
  uv_os_uname(&names);
  std::array<char, UV_MAXHOSTNAMESIZE> host{};
  std::size_t size = host.size();
  uv_os_gethostname(host.data(), &size);
  Machine result{.host = host.data(),
                 .system = names.sysname + (" " + split(names.release, '-').front()),
                 .cpus = info.num_cpus};
  if (!info.load_avg.empty()) result.load = info.load_avg.front();
  if (info.scaling != benchmark::CPUInfo::UNKNOWN)
    result.frequency_scaling = info.scaling == benchmark::CPUInfo::ENABLED;
  for (const auto& cache : info.caches) {
    if (cache.type != "Instruction" && cache.level >= 1 && cache.level <= 3) {
      std::uint64_t& bytes = result.cache_bytes[static_cast<std::size_t>(cache.level - 1)];
      if (bytes == 0) bytes = static_cast<std::uint64_t>(cache.size);
    }
  }
  complete_description(result);
  if (result.cpu.empty()) result.cpu = names.machine;
  return result;
}

double busy_milliseconds() {
  uv_cpu_info_t* cpus = nullptr;
  int count = 0;
  if (uv_cpu_info(&cpus, &count) != 0) return 0;
  std::uint64_t busy = 0;
  for (int i = 0; i < count; ++i)
    busy += cpus[i].cpu_times.user + cpus[i].cpu_times.nice + cpus[i].cpu_times.sys;
  uv_free_cpu_info(cpus, count);
  return static_cast<double>(busy);
}

}  // namespace

double cpus_busy_now() {
  constexpr unsigned milliseconds = 50;
  const double before = busy_milliseconds();
  uv_sleep(milliseconds);
  return (busy_milliseconds() - before) / milliseconds;
}

const Machine& machine() {
  static const Machine described = describe_machine();
  return described;
}

std::optional<double> ticks_per_second() {
#if defined(__x86_64__) || defined(_M_X64)
  static const double rate = [] {
    const auto start = std::chrono::steady_clock::now();
    const std::uint64_t first = PARTICLEBENCH_TIME_STAMP();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return static_cast<double>(PARTICLEBENCH_TIME_STAMP() - first) / elapsed.count();
  }();
  return rate;
#else
  return std::nullopt;
#endif
}

}  // namespace particlebench::bench::os
