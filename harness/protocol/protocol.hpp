// The messages between the runner and a worker: a Job, any number of Turns, then a Turn of no
// frames. Each gets one Answer.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "catalog/build_info.hpp"
#include "core/cell.hpp"
#include "core/errors.hpp"

namespace particlebench::bench {

enum class Pass : std::uint8_t {
  describe,   // only says how the program was built, and checks its malloc
  trial,      // a few of a model's particles, played to their end
  reference,  // the proof pass of the reference model
  current,    // a game's own loop beside the reference model
  proof,      // checksums and memory, neither of which is timed
  timed,
  frames,
  counters,
  split,  // two times for each frame: its births, and the rest
  split_undrawn,
};

// What the reference pass learns that a strategy is set up with.
struct Demand {
  std::vector<std::uint64_t> capacity;   // for each emitter
  std::vector<std::uint64_t> mean_live;  // for each emitter
  std::uint64_t peak_held = 0;           // particles or blocks, in all
  bool one_size = false;
  std::uint64_t largest_bytes = 0;
  std::vector<std::uint16_t> tuned_classes;
  std::uint64_t peak_bytes = 0;
};

struct Job {
  Pass pass = Pass::describe;
  Cell cell;
  StrategyName strategy;
  Demand demand;
  std::vector<int> cpus;

  bool proves() const { return pass >= Pass::reference && pass <= Pass::proof; }
};

struct Report {
  std::uint64_t work = 0;  // updates or operations, in the timed frames
  std::uint64_t checksum = 0;
  std::uint64_t drawn = 0;  // a hash of every frame's vertices
  std::uint64_t drawn_by_emitter = 0;
  double making_ns = 0;     // of a model's newborns, for the timed frames
  std::uint64_t sizes = 0;  // a hash of each instance's live count in every frame
  std::uint64_t final_state = 0;
  std::uint64_t objects_at_end = 0;
  std::uint64_t peak_live = 0;
  std::uint64_t dropped = 0;
  std::uint64_t evicted = 0;
  std::string fault;  // what the proof caught it doing
  Demand demand;
  std::string malloc_library;

  std::optional<std::uint64_t> peak_bytes;
  std::optional<std::uint64_t> end_bytes;
  std::optional<std::uint64_t> container_bytes;
  std::optional<std::uint64_t> allocations;
  std::optional<std::uint64_t> steady_allocations;

  std::uint64_t requests = 0;  // allocations among the timed operations
  std::optional<std::uint64_t> peak_live_bytes;
  std::optional<std::uint64_t> peak_resident_bytes;
  std::optional<std::uint64_t> rounding_waste_bytes;
  std::optional<std::uint64_t> page_waste_bytes;
  std::optional<double> upstream_share;
  std::vector<std::uint64_t> held_after_unload;
  std::optional<std::uint64_t> trimmed_bytes;

  std::vector<std::optional<double>> counters;  // totals, in the order of hardware_events
};

struct Turn {
  std::uint64_t frames = 0;
  bool warming_up = false;
};

struct Description {
  BuildInfo build;
  std::set<std::string> cases;
  std::string registrations;
};

struct Answer {
  std::optional<CaseEnded> ended;
  std::optional<Description> description;
  std::vector<float> times_ns;  // of the slice, or of each frame
  double stretch = 1;           // a slice's elapsed time over the time that it had a CPU
  std::optional<Report> report;
};

using Message = std::vector<std::uint8_t>;

// For Job, Turn and Answer.
template <class T>
Message encode(const T& value);
template <class T>
T decode(const Message& message);

}  // namespace particlebench::bench
