// What sizes a stream of operations asks for, and the size classes that waste least on them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/cell.hpp"
#include "particlebench/allocators/size_class_table.hpp"

namespace particlebench::bench {

inline constexpr std::size_t size_step = 8;
inline constexpr std::size_t default_tuned_classes = 16;

// Live blocks by size: entry i counts those that round up to i steps.
using SizeCounts = std::array<std::uint64_t, SizeClassTable::max_block_bytes / size_step + 1>;

struct SizeProfile {
  // The high-water mark of small blocks, and those of other phases that come near it.
  std::vector<SizeCounts> peaks;
  std::vector<std::uint16_t> small_sizes;  // all that occur, rounded up to the alignment, rising
  std::uint64_t smallest_bytes = 0;
  std::uint64_t largest_bytes = 0;
  std::uint64_t peak_blocks = 0;
  std::uint64_t peak_bytes = 0;  // with each block rounded up to the alignment
};

// Plays the cell's first thread.
SizeProfile profile_sizes(const Cell& cell);

// The pages that a table needs, summed over the peaks. Rounding and part-filled pages are both in
// it.
std::uint64_t pages_needed(const SizeProfile& profile, std::span<const std::uint16_t> classes);

// The table of at most `most_classes` that needs the fewest pages; of those, the one that rounds
// least.
std::vector<std::uint16_t> best_size_classes(const SizeProfile& profile, std::size_t most_classes);

}  // namespace particlebench::bench
