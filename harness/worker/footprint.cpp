#include "worker/footprint.hpp"

#include <algorithm>

#include "os/system_memory.hpp"

namespace particlebench::bench {
namespace {

std::uint64_t excess(std::uint64_t more, std::uint64_t less) { return more - std::min(more, less); }

}  // namespace

Footprint::Footprint(const os::HeapMeter* meter, bool is_malloc)
    : meter_(meter), is_malloc_(is_malloc) {}

void Footprint::count(AllocatorOp op) {
  requests_ += op.is_free ? 0 : 1;
  live_bytes_ = op.is_free ? live_bytes_ - op.bytes : live_bytes_ + op.bytes;
  peak_live_bytes_ = std::max(peak_live_bytes_, live_bytes_);
}

void Footprint::begin_frame() { resident_at_begin_ = resident(); }

void Footprint::end_frame(const AllocatorDriver& driver, bool ends_level) {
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

void Footprint::add_to(Report& report, const AllocatorDriver& driver) const {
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

std::int64_t Footprint::resident() const {
  return static_cast<std::int64_t>(os::resident_bytes() -
                                   (meter_ != nullptr ? meter_->own_bytes : 0));
}

std::optional<std::uint64_t> Footprint::held() const {
  if (meter_ == nullptr) return std::nullopt;
  if (!is_malloc_) return meter_->bytes;
  // Blocks that fit in what malloc already held do not show as growth.
  return std::max(resident_growth_, static_cast<std::int64_t>(meter_->usable_bytes));
}

}  // namespace particlebench::bench
