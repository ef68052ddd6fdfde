// AllocatorStats, and a report of what has leaked.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <string>

#include "particlebench/detail/pools/stats.hpp"

namespace particlebench {

// Call this where everything should have been freed. It is empty if nothing leaked.
std::string leak_report(const auto& allocator) {
  const AllocatorStats stats = allocator.stats();
  if (stats.live_blocks == 0) return {};
  return "leaked " + std::to_string(stats.live_bytes) + " bytes in " +
         std::to_string(stats.live_blocks) + (stats.live_blocks == 1 ? " block" : " blocks");
}

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
