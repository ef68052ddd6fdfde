// Counts a worker's use of malloc and operator new. The counting is in a small library that only
// the proof pass preloads, so the timed passes call the system's allocator directly.
#pragma once

#include <cstdint>
#include <string>

namespace particlebench::bench::os {

struct HeapMeter {
  bool counting;  // blocks allocated while this is false are ignored, and so are their frees
  std::uint64_t allocations;
  std::uint64_t bytes;  // as requested
  std::uint64_t peak_bytes;
  std::uint64_t usable_bytes;  // as malloc rounded them
  std::uint64_t own_bytes;     // the meter's table
  void* real_malloc;
};

// Null unless the library is preloaded.
HeapMeter* heap_meter();

// A path from which this process's children can preload the library.
std::string heap_meter_library();

// The file of the library that serves malloc in this process.
std::string malloc_library();

}  // namespace particlebench::bench::os
