// Follows a strategy's memory through a proof pass: what was asked for, and where the rest went.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "os/heap_meter.hpp"
#include "os/system_memory.hpp"
#include "particlebench/bench/allocator_driver.hpp"
#include "protocol/protocol.hpp"

namespace particlebench::bench {

// Charges a strategy for what it allocates inside frames, and for nothing of the harness's.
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

inline std::uint64_t excess(std::uint64_t more, std::uint64_t less) {
  return more - std::min(more, less);
}

class Footprint {
 public:
  // malloc takes its memory from the OS, where only the resident size shows it.
  Footprint(const os::HeapMeter* meter, bool is_malloc) : meter_(meter), is_malloc_(is_malloc) {}

  void count(AllocatorOp op) {
    requests_ += op.is_free ? 0 : 1;
    live_bytes_ = op.is_free ? live_bytes_ - op.bytes : live_bytes_ + op.bytes;
    peak_live_bytes_ = std::max(peak_live_bytes_, live_bytes_);
  }

  // Growth of the resident size between these two is the allocator's.
  void begin_frame() { resident_at_begin_ = resident(); }

  void end_frame(const AllocatorDriver& driver, bool ends_level) {
    resident_growth_ += resident() - resident_at_begin_;
    // The resident size is seen only between frames, and may have been higher within one.
    const auto at_least =
        static_cast<std::int64_t>(is_malloc_ ? std::max(held().value_or(0), peak_live_bytes_) : 0);
    peak_resident_growth_ = std::max({peak_resident_growth_, resident_growth_, at_least});
    if (ends_level && held()) held_after_unload_.push_back(held().value_or(0));

    // Waste is taken at the fullest frame. Asking for stats may walk every page, so it takes a rise
    // of a thousandth to ask again.
    if (live_bytes_ <= fullest_frame_bytes_ + fullest_frame_bytes_ / 1000) return;
    fullest_frame_bytes_ = live_bytes_;
    if (const std::optional<AllocatorStats> stats = driver.stats()) {
      rounding_waste_ = excess(stats->live_bytes, live_bytes_);
      page_waste_ = excess(stats->reserved_bytes, stats->live_bytes);
    } else if (is_malloc_ && meter_ != nullptr && meter_->knows_rounding) {
      rounding_waste_ = excess(meter_->usable_bytes, live_bytes_);
      page_waste_ = excess(held().value_or(0), meter_->usable_bytes);
    }
  }

  void add_to(Report& report, const AllocatorDriver& driver) const {
    report.peak_live_bytes = peak_live_bytes_;
    report.peak_resident_bytes = peak_resident_growth_;
    report.rounding_waste_bytes = rounding_waste_;
    report.page_waste_bytes = page_waste_;
    report.held_after_unload = held_after_unload_;
    if (const std::optional<AllocatorStats> stats = driver.stats(); stats && requests_ != 0) {
      report.upstream_share =
          static_cast<double>(stats->passed_upstream) / static_cast<double>(requests_);
    }
  }

 private:
  std::int64_t resident() const {
    return static_cast<std::int64_t>(os::resident_bytes() -
                                     (meter_ != nullptr ? meter_->own_bytes : 0));
  }

  std::optional<std::uint64_t> held() const {
    if (meter_ == nullptr) return std::nullopt;
    if (!is_malloc_) return meter_->bytes;
    // Blocks that fit in what malloc already held do not show as growth.
    return std::max(resident_growth_, static_cast<std::int64_t>(meter_->usable_bytes));
  }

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
