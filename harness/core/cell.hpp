// A cell is one point of a sweep. A case is one strategy in one cell.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/workload.hpp"
#include "particlebench/bench/simulation.hpp"

namespace particlebench::bench {

inline constexpr std::string_view basic_model = "basic";

enum class Command : std::uint8_t { run, alloc };
enum class Pattern : std::uint8_t {
  bulk,
  churn,
  mixed,
  levels,
  producer_consumer,
  frame,
  engine,
  trace
};

inline constexpr std::uint64_t default_seed = 2004;

// NAME[:N][@MALLOC]
struct StrategyName {
  std::string label;  // as in the results, with "#2" for a repeat
  std::string name;
  std::uint64_t parameter = 0;
  std::string malloc;
};

struct Cell {
  Command command = Command::run;
  Workload workload;  // for alloc, only the name of the pattern or trace
  std::uint64_t seed = 0;
  std::uint64_t warmup = 0;  // untimed frames
  std::uint64_t loops = 0;   // timed frames
  std::uint64_t threads = 1;

  std::string model{basic_model};
  double dt = 0;
  std::uint64_t live = 0;  // 0 where --live does not apply
  std::uint64_t particle_bytes = core_particle_bytes;
  KernelKind kernel = KernelKind::euler;
  std::uint64_t instances = 1;
  bool aged_heap = false;
  std::uint64_t displaced_bytes = 0;  // 0 for warm caches
  bool render = false;
  bool sort = false;
  bool one_array = false;  // for all of the emitters
  double paused = 0;       // the share of the emitters, at any time
  double hidden = 0;

  Pattern pattern = Pattern::bulk;
  std::uint64_t count = 0;  // 0 where --count does not apply
  std::uint64_t alignment = 0;
  std::string compiled_trace;

  std::size_t emitters() const { return instances * workload.emitters.size(); }
  std::size_t containers() const { return one_array ? 1 : emitters(); }
  std::size_t kinds_of_container() const { return one_array ? 1 : workload.emitters.size(); }
  bool is_basic() const { return model == basic_model; }
  bool steps_differ() const { return paused != 0 || hidden != 0; }
  bool disturbed() const { return aged_heap || displaced_bytes != 0; }
};

}  // namespace particlebench::bench
