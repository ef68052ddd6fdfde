#include "workload/size_profile.hpp"

#include <algorithm>
#include <compare>
#include <limits>
#include <numeric>

#include "particlebench/detail/pools/size_class_pages.hpp"
#include "workload/allocation_patterns.hpp"

namespace particlebench::bench {
namespace {

constexpr std::uint64_t phases = 16;

struct Peak {
  std::uint64_t bytes = 0;
  SizeCounts counts{};
};

class Profiler {
 public:
  explicit Profiler(std::size_t alignment) : alignment_(alignment) {}

  void play(AllocatorOp op, Peak& phase) {
    profile_.smallest_bytes = std::min<std::uint64_t>(profile_.smallest_bytes, op.bytes);
    profile_.largest_bytes = std::max<std::uint64_t>(profile_.largest_bytes, op.bytes);
    blocks_ = op.is_free ? blocks_ - 1 : blocks_ + 1;
    profile_.peak_blocks = std::max(profile_.peak_blocks, blocks_);
    const std::size_t steps = detail::align_up(op.bytes, alignment_) / size_step;
    bytes_ = op.is_free ? bytes_ - steps * size_step : bytes_ + steps * size_step;
    profile_.peak_bytes = std::max(profile_.peak_bytes, bytes_);
    if (op.bytes > SizeClassTable::max_block_bytes) return;
    seen_[steps] = true;
    if (op.is_free) {
      note_peak(phase);
      --now_.counts[steps];
      now_.bytes -= op.bytes;
    } else {
      ++now_.counts[steps];
      now_.bytes += op.bytes;
    }
  }

  // A peak is always followed by a free or by the end, so only those need to look.
  void note_peak(Peak& phase) const {
    if (now_.bytes > phase.bytes) phase = now_;
  }

  SizeProfile finish(const std::vector<Peak>& peaks) {
    std::uint64_t highest = 0;
    for (const Peak& peak : peaks) highest = std::max(highest, peak.bytes);
    for (const Peak& peak : peaks) {
      if (peak.bytes != 0 && peak.bytes * 10 >= highest * 9) profile_.peaks.push_back(peak.counts);
    }
    for (std::size_t steps = 0; steps < seen_.size(); ++steps) {
      if (seen_[steps])
        profile_.small_sizes.push_back(static_cast<std::uint16_t>(steps * size_step));
    }
    return profile_;
  }

 private:
  std::size_t alignment_;
  SizeProfile profile_{.smallest_bytes = std::numeric_limits<std::uint64_t>::max()};
  std::array<bool, SizeCounts().size()> seen_{};
  Peak now_;
  std::uint64_t blocks_ = 0;
  std::uint64_t bytes_ = 0;
};

struct Cost {
  std::uint64_t pages = 0;
  std::uint64_t block_bytes = 0;

  auto operator<=>(const Cost&) const = default;
  Cost operator+(const Cost& other) const {
    return {pages + other.pages, block_bytes + other.block_bytes};
  }
};

// Of one class that serves the sizes above `below`, up to its own.
Cost class_cost(const SizeProfile& profile, std::size_t below, std::size_t size) {
  const std::uint64_t per_page = detail::SizeClassPages::blocks_per_page(size);
  Cost cost;
  for (const SizeCounts& peak : profile.peaks) {
    const std::uint64_t blocks = std::accumulate(
        peak.data() + below / size_step + 1, peak.data() + size / size_step + 1, std::uint64_t{0});
    cost = cost + Cost{(blocks + per_page - 1) / per_page, blocks * size};
  }
  return cost;
}

}  // namespace

SizeProfile profile_sizes(const Cell& cell) {
  const std::unique_ptr<OpStream> stream = make_op_stream(cell, 0);
  const std::uint64_t frames = cell.warmup + cell.loops;
  Profiler profiler(cell.alignment);
  std::vector<Peak> peaks(phases);
  std::vector<AllocatorOp> ops;
  for (std::uint64_t frame = 0; frame < frames; ++frame) {
    ops.clear();
    stream->append_frame(ops);
    Peak& phase = peaks[frame * phases / frames];
    for (const AllocatorOp op : ops) profiler.play(op, phase);
    profiler.note_peak(phase);
  }
  return profiler.finish(peaks);
}

std::uint64_t pages_needed(const SizeProfile& profile, std::span<const std::uint16_t> classes) {
  std::uint64_t pages = 0;
  std::size_t below = 0;
  for (const std::size_t size : classes) {
    pages += class_cost(profile, below, size).pages;
    below = size;
  }
  return pages;
}

// A class that is larger than the largest size it serves can only cost more, so the candidates are
// the sizes that occur. best[i] is the best table that ends with the i-th of them.
std::vector<std::uint16_t> best_size_classes(const SizeProfile& profile, std::size_t most_classes) {
  struct Table {
    Cost cost;
    std::vector<std::uint16_t> classes;
  };
  const std::vector<std::uint16_t>& sizes = profile.small_sizes;
  if (sizes.empty()) return {};
  std::vector<Table> best;
  std::vector<std::vector<Cost>> cost_after(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    best.push_back({class_cost(profile, 0, sizes[i]), {sizes[i]}});
    for (std::size_t j = 0; j < i; ++j)
      cost_after[i].push_back(class_cost(profile, sizes[j], sizes[i]));
  }
  // Each sweep allows one more class. Going downwards, it extends only the last sweep's tables.
  for (std::size_t allowed = 2; allowed <= most_classes; ++allowed) {
    for (std::size_t i = sizes.size(); i-- > 0;) {
      for (std::size_t j = 0; j < i; ++j) {
        const Cost cost = best[j].cost + cost_after[i][j];
        if (cost >= best[i].cost) continue;
        best[i] = {cost, best[j].classes};
        best[i].classes.push_back(sizes[i]);
      }
    }
  }
  return best.back().classes;
}

}  // namespace particlebench::bench
