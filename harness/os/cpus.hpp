// The CPUs that this process may use, and what a thread gets of them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace particlebench::bench::os {

struct Cpu {
  int id = 0;
  std::vector<int> core;    // the CPUs that share its physical core, itself among them
  bool efficiency = false;  // where the system says so outright
  std::uint64_t speed = 0;  // in any unit that all of them share; 0 if unknown
  std::uint64_t last_cache_kib = 0;
};

// On Linux, a test may give `root` a made-up /sys and /proc.
std::vector<int> allowed_cpus();
std::vector<Cpu> describe_cpus(std::span<const int> ids, const std::filesystem::path& root = "/");

// How many CPUs' worth of time the control group allows, if it has a limit.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

// For each CPU, how long it has been busy since the machine started, in ticks of about 10 ms.
std::map<int, std::uint64_t> busy_ticks();

int current_cpu();

// Where nothing can be pinned, these ask for the fastest cores.
void pin_thread(std::span<const int> cpus);
void pin_with_later_threads(std::span<const int> cpus);

struct ThreadUsage {
  double cpu_seconds = 0;
  long sleeps = 0;  // times that it gave up the CPU of its own accord
};

// All zeros if the system keeps no fine record.
ThreadUsage thread_usage();

}  // namespace particlebench::bench::os
