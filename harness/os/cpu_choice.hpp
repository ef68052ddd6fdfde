// Which CPUs a sweep may use, from the machine's layout alone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/cpus.hpp"

namespace particlebench::bench {

struct CpuChoice {
  std::vector<os::Cpu> cpus;  // all of one kind
  std::string kind;           // empty if there was only one to choose from
  std::optional<double> quota;

  std::size_t cores() const;
  // How many threads can run side by side.
  std::size_t width() const;
};

// Keeps the fastest kind of core, since unlike cores rank the strategies differently.
CpuChoice choose_kind(std::vector<os::Cpu> allowed, std::optional<double> quota);

// One CPU of each core before any second one, and otherwise in the order given.
std::vector<int> separate_cores_first(const std::vector<os::Cpu>& cpus);

}  // namespace particlebench::bench
