// Expands a sweep into cells and cases, and refuses one that cannot be run.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "catalog/lookup.hpp"
#include "core/cell.hpp"
#include "options/sweep.hpp"
#include "workload/trace.hpp"

namespace particlebench::bench {

enum class Role : std::uint8_t {
  row,        // what the user asked for
  control,    // the baseline again, for the noise floor
  yardstick,  // swap-vector, which the answer needs even when not asked for
};

struct Case {
  StrategyName strategy;
  const CatalogEntry* entry = nullptr;
  Role role = Role::row;
  std::size_t build = 0;
  bool is_baseline = false;  // within its build
  std::string skip_reason;
};

// Estimates that only shape the run.
struct CellCost {
  double frame_ns = 0;    // of a fast plain strategy
  double between_ns = 0;  // of untimed work for each frame
  double live = 0;        // in all containers, at the peak
  double worker_bytes = 0;
};

inline constexpr double longest_slice_ns = 2e6;

struct PlannedCell {
  std::size_t index = 0;         // in the whole sweep, across shards
  const Sweep* sweep = nullptr;  // the part of the run that it belongs to
  Cell cell;
  CellCost cost;
  std::string outlives_frames;  // what does, among an allocator's blocks
  std::vector<Case> cases;
  std::uint64_t slice_frames = 1;
  std::size_t most_workers = 0;  // that fit in memory together
  double estimated_seconds = 0;

  // The first build's baseline, which plays in every round.
  std::size_t anchor() const;
  // The first frame of a turn is the slowest, so it should not be the only one.
  std::uint64_t fewest_slice_frames() const { return cell.command == Command::run ? 4 : 1; }
};

struct Plan {
  std::vector<PlannedCell> cells;  // of this shard
  std::shared_ptr<const CompiledTrace> trace;

  std::size_t rows() const;
  // Of the code that it needs. A run with no timing needs no yardstick.
  std::set<std::string> case_names(bool timed = true) const;
  double estimated_seconds() const;
};

inline constexpr std::size_t frame_pass_replicas = 3;

// The sweep must outlive the plan. Throws UsageError.
Plan make_plan(const Sweep& sweep);

// Every point of the sweep's axes, with its cost. Throws UsageError if there are too many.
std::vector<PlannedCell> particle_cells(const Sweep& sweep);
std::vector<PlannedCell> allocator_cells(const Sweep& sweep, const CompiledTrace* trace);

}  // namespace particlebench::bench
