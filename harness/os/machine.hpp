#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace particlebench::bench::os {

struct Machine {
  std::string cpu;
  std::string host;
  std::string system;
  int cpus = 0;
  std::array<std::uint64_t, 3> cache_bytes{};  // L1 data, L2 and L3; 0 if unknown
  std::optional<bool> frequency_scaling;
  std::optional<double> load;
  bool emulated = false;  // as under Wine or Rosetta

  std::string name() const {
    return cpu + ", " + std::to_string(cpus) + (cpus == 1 ? " CPU" : " CPUs");
  }
};

const Machine& machine();

// How many are at work, over a twentieth of a second.
double cpus_busy_now();

// For machine.cpp: adds what only this system can tell.
void complete_description(Machine& machine);
// Linux's part of that: the name and the caches of a core that runs. A test may make `root` up.
void describe_core(Machine& machine, int cpu, const std::filesystem::path& root);

// The time-stamp counter's rate, where there is one.
std::optional<double> ticks_per_second();

}  // namespace particlebench::bench::os
