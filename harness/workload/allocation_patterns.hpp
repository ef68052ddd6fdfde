// The requests that `alloc` makes of an allocator, in frames of about a thousand operations.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/cell.hpp"
#include "particlebench/bench/allocator_driver.hpp"

namespace particlebench::bench {

inline constexpr std::size_t one_size_bytes = 64;
inline constexpr std::uint64_t level_budget_bytes = std::uint64_t{64} << 20;

// For producer-consumer: blocks change threads in batches, through a ring of slots.
inline constexpr std::size_t handoff_batch = 64;
inline constexpr std::size_t handoff_slots = 1024;

// One thread's operations.
class OpStream {
 public:
  virtual ~OpStream() = default;
  virtual void append_frame(std::vector<AllocatorOp>& ops) = 0;
  // One more than the highest slot that it names.
  virtual std::size_t slots() const = 0;
};

struct PatternInfo {
  Pattern pattern;
  std::string_view name;
  std::string_view summary;
  std::uint64_t default_count;  // 0 if --count does not apply
};

std::span<const PatternInfo> allocation_patterns();

std::unique_ptr<OpStream> make_op_stream(const Cell& cell, std::size_t thread);

struct PatternShape {
  std::uint64_t warmup_frames = 0;
  std::uint64_t default_frames = 0;
  double ops_per_frame = 0;
  double peak_bytes = 0;  // roughly
};

// For any pattern but a trace.
PatternShape pattern_shape(const Cell& cell);

bool ends_a_level(const Cell& cell, std::uint64_t frame);

}  // namespace particlebench::bench
