// What the user asked for, checked: a preset or config file with the flags laid over it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/cell.hpp"
#include "options/build_choice.hpp"
#include "workload/trace.hpp"

namespace particlebench::bench {

// In place of a number of instances: as many as make a busy frame.
inline constexpr std::string_view busy_name = "busy";
inline constexpr std::uint64_t busy_instances = 0;

struct SkipRule {
  std::vector<std::string> strategies;
  std::uint64_t above_live = 0;
};

// How long the timed rounds of one cell may go on.
struct RoundBudget {
  bool exact = false;              // every case plays every round, whatever they show
  std::uint64_t least_rounds = 0;  // that the time cannot cut short
  std::uint64_t most_rounds = 0;
  double seconds = 0;

  double share_spent(double rounds, double elapsed_seconds) const {
    const double of_rounds = rounds / static_cast<double>(least_rounds);
    return exact ? of_rounds : std::min(of_rounds, elapsed_seconds / seconds);
  }
};

// An axis that is empty takes each workload's or pattern's own default.
struct Sweep {
  Command command = Command::run;
  std::vector<StrategyName> strategies;
  StrategyName baseline;
  bool strategies_named = false;
  std::vector<SkipRule> skips;
  std::vector<BuildChoice> builds;

  std::vector<std::string> models;
  std::vector<std::string> workloads;
  std::vector<double> dt;
  std::vector<std::uint64_t> loops;
  std::vector<std::uint64_t> live;
  std::vector<std::uint64_t> sizes;
  std::vector<KernelKind> kernels;
  std::vector<std::uint64_t> instances;
  std::vector<bool> aged_heap;
  std::vector<bool> cold_cache;
  bool render = false;
  bool sort = false;
  std::vector<double> paused;
  std::vector<double> hidden;
  std::vector<std::uint64_t> threads;

  std::vector<Pattern> patterns;
  std::string trace;
  FrameRange frames;
  std::uint64_t alignment = 0;
  std::vector<std::uint64_t> counts;

  std::vector<std::string> needs;
  std::uint64_t memory_budget = 0;

  RoundBudget budget;
  std::uint64_t seed = 0;
  double timeout_seconds = 0;
  std::string label;
  std::string out;
  std::size_t shard = 1;
  std::size_t shards = 1;

  bool split = false;

  // A run of several sweeps is described by the first, and holds them all here.
  std::vector<Sweep> parts;
  std::vector<std::string> notes;  // on how the settings were read
  std::string settings_json;       // as a config file would hold them
};

// The command line, as typed.
struct SweepFlags {
  std::string preset;
  std::string config;
  std::map<std::string, std::string> settings;  // by config key
  std::string shard;
  BuildFlags build;
  bool resumes = false;
};

// Throws UsageError.
Sweep make_sweep(Command command, const SweepFlags& flags);

}  // namespace particlebench::bench
