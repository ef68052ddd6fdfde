// One row of the results. for_each_column is the only list of columns: CSV, JSON and --resume all
// go through it. Those that people read come first. docs/results.md says what each means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace particlebench::bench {

inline constexpr std::uint64_t results_schema = 1;

// clang-format off
#define PARTICLEBENCH_COLUMNS(X)                                                                   \
  X(Text, strategy) X(Text, workload) X(Text, model) X(Real, dt) X(Count, loops) X(Count, live)    \
  X(Count, instances) X(Count, particle_bytes) X(Text, kernel) X(Text, heap) X(Text, cache)        \
  X(Count, render) X(Count, sort) X(Real, paused) X(Real, hidden) X(Count, threads)                \
  X(Text, pattern) X(Count, count) X(Count, alignment) X(Text, status) X(Real, seconds)            \
  X(Real, ns_per_update)                                                                           \
  X(Real, ns_per_op) X(Real, ratio) X(Real, ratio_low) X(Real, ratio_high) X(Text, baseline)       \
  X(Count, winner) X(Count, settled) X(Count, schema) X(Text, label) X(Text, machine)              \
  X(Text, compiler) X(Text, flags) X(Text, simd) X(Text, build) X(Text, command) X(Count, cell)    \
  X(Count, updates) X(Count, operations) X(Real, ticks_per_allocation) X(Count, rank)              \
  X(Real, swap_vector_ratio) X(Real, update_only_ratio) X(Real, build_ratio)                       \
  X(Real, build_ratio_low) X(Real, build_ratio_high) X(Real, noise_floor) X(Real, speed_shift)     \
  X(Count, objects_at_end) X(Count, peak_live) X(Count, dropped) X(Count, evicted)                 \
  X(Text, checksum) X(Real, frame_p50_ns) X(Real, frame_p99_ns) X(Real, frame_max_ns)              \
  X(Count, peak_bytes) X(Real, bytes_per_live) X(Count, end_bytes) X(Count, container_bytes)       \
  X(Count, allocations) X(Count, steady_allocations) X(Count, peak_live_bytes)                     \
  X(Count, peak_resident_bytes) X(Count, rounding_waste_bytes) X(Count, page_waste_bytes)          \
  X(Text, held_after_unload) X(Real, upstream_share) X(Real, cycles_per_update)                    \
  X(Real, instructions_per_update) X(Real, cache_misses_per_update)                                \
  X(Real, branch_misses_per_update) X(Text, family) X(Text, keeps) X(Text, needs)                  \
  X(Count, memory_budget) X(Count, qualifies) X(Text, header) X(Text, malloc) X(Text, note)        \
  X(Count, seed) X(Count, rounds) X(Text, version) X(Text, host) X(Text, os) X(Count, l1d_bytes)   \
  X(Count, l2_bytes) X(Count, l3_bytes) X(Text, title) X(Count, memory_bytes)                      \
  X(Count, tied_with_winner) X(Count, tied_with_baseline) X(Count, tied_with_first_build)          \
  X(Real, quiet_share) X(Text, why_unsettled) X(Count, best_rank) X(Count, unresolved_with_winner) \
  X(Count, unresolved_with_baseline) X(Count, unresolved_with_first_build) X(Text, cpus)           \
  X(Text, core_kind) X(Real, probe_floor) X(Real, probe_multiply_ns) X(Count, trimmed_bytes)       \
  X(Text, declaration) X(Text, link) X(Real, births_share) X(Real, draw_share) X(Count, emitters)  \
  X(Real, making_ns) X(Count, swap_vector_qualifies) X(Text, catalog_name)
// clang-format on

// A value that does not apply is empty.
struct Record {
  using Text = std::string;
  using Count = std::optional<std::uint64_t>;
  using Real = std::optional<double>;
  using Samples = std::vector<std::vector<double>>;  // by round and slice

#define PARTICLEBENCH_MEMBER(Type, name) Type name;
  PARTICLEBENCH_COLUMNS(PARTICLEBENCH_MEMBER)
#undef PARTICLEBENCH_MEMBER

  // Only in the JSON.
  Samples samples_ns;
  Samples baseline_samples_ns;
  Samples crowding_percent;

  bool timed() const { return seconds.has_value(); }

  // For ranking: the ratio, or the plain time if the baseline failed.
  double speed() const { return ratio.value_or(seconds.value_or(0)); }
};

void for_each_column(auto& record, auto visit){
#define PARTICLEBENCH_VISIT(Type, name) visit(#name, record.name);
    PARTICLEBENCH_COLUMNS(PARTICLEBENCH_VISIT)
#undef PARTICLEBENCH_VISIT
}

std::string to_csv(const std::vector<Record>& records);

}  // namespace particlebench::bench
