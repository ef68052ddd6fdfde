// Follows an allocator's memory through a proof pass: what was asked for, and where the rest went.
#pragma once

#include <cstdint>
#include <optional>

#include "os/heap_meter.hpp"
#include "particlebench/bench/allocator_driver.hpp"
#include "protocol/job.hpp"

namespace particlebench::bench {

class Footprint {
 public:
  // malloc takes its memory from the OS, where only the resident size shows it.
  Footprint(const os::HeapMeter* meter, bool is_malloc);

  void count(AllocatorOp op);

  // Growth of the resident size between these two is the allocator's.
  void begin_frame();
  void end_frame(const AllocatorDriver& driver, bool ends_level);

  void add_to(Report& report, const AllocatorDriver& driver) const;

 private:
  std::int64_t resident() const;
  std::optional<std::uint64_t> held() const;

  const os::HeapMeter* meter_;
  bool is_malloc_;
  std::uint64_t requests_ = 0;
  std::uint64_t live_bytes_ = 0;
  std::uint64_t peak_live_bytes_ = 0;
  std::uint64_t fullest_frame_bytes_ = 0;
  std::int64_t resident_at_begin_ = 0;
  std::int64_t resident_growth_ = 0;
  std::int64_t peak_resident_growth_ = 0;
  std::optional<std::uint64_t> rounding_waste_;
  std::optional<std::uint64_t> page_waste_;
  std::vector<std::uint64_t> held_after_unload_;
};

}  // namespace particlebench::bench
