// Counts a worker's use of malloc and operator new. Only the proof pass has the meter, so the timed
// passes call the system's allocator directly.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace particlebench::bench::os {

struct HeapMeter {
  bool counting;  // blocks allocated while this is false are ignored, and so are their frees
  std::uint64_t allocations;
  std::uint64_t bytes;  // as requested
  std::uint64_t peak_bytes;
  std::uint64_t usable_bytes;  // as malloc rounded them, if it tells
  bool knows_rounding;
  std::uint64_t own_bytes;  // the meter's table
  void* real_malloc;
};

// Linux preloads the meter into a worker, from these. Elsewhere the worker starts it.
std::vector<std::string> heap_meter_libraries();
void start_heap_meter();

// Null unless one of those has worked.
HeapMeter* heap_meter();

// The file of the library that serves malloc in this process.
std::string malloc_library();

}  // namespace particlebench::bench::os
