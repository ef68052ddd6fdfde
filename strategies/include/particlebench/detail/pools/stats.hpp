// What every allocator's stats() reports.
#pragma once

#include <cstddef>

namespace particlebench {

struct AllocatorStats {
  std::size_t live_blocks = 0;
  std::size_t live_bytes = 0;       // in blocks that are in use, after rounding to the block size
  std::size_t peak_bytes = 0;       // the most live or cached bytes, plus the peak passed upstream
  std::size_t reserved_bytes = 0;   // taken from upstream, bookkeeping included
  std::size_t passed_upstream = 0;  // requests so far that the allocator did not serve itself
};

}  // namespace particlebench
