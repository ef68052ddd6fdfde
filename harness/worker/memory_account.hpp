// Charges a strategy for what it allocates inside frames, and for nothing of the harness's.
#pragma once

#include <cstdint>

#include "os/heap_meter.hpp"
#include "protocol/job.hpp"

namespace particlebench::bench {

class MemoryAccount {
 public:
  // With no meter loaded, it reports nothing.
  const os::HeapMeter* meter() const { return meter_; }

  void charge(bool settled, auto work) {
    if (meter_ == nullptr) return work();
    const std::uint64_t before = meter_->allocations;
    meter_->counting = true;
    work();
    meter_->counting = false;
    if (settled)
      steady_allocations_ = steady_allocations_.value_or(0) + meter_->allocations - before;
  }

  void add_to(Report& report) const {
    if (meter_ == nullptr) return;
    report.peak_bytes = meter_->peak_bytes;
    report.end_bytes = meter_->bytes;
    report.allocations = meter_->allocations;
    report.steady_allocations = steady_allocations_;
  }

 private:
  os::HeapMeter* meter_ = os::heap_meter();
  std::optional<std::uint64_t> steady_allocations_;
};

}  // namespace particlebench::bench
