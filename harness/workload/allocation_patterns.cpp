#include "workload/allocation_patterns.hpp"

#include <algorithm>
#include <array>

#include "workload/random.hpp"
#include "workload/trace.hpp"

namespace particlebench::bench {
namespace {

constexpr std::uint64_t frame_ops = 1024;
constexpr std::uint64_t level_half_frames = 256;  // to load, and as many to unload
constexpr std::uint64_t levels_played = 4;

constexpr auto mixed_sizes = std::to_array<std::uint32_t>(
    {16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320});
constexpr double mean_mixed_bytes = 116;

// Each doubling is equally likely. That fits the mean and the spread of the logarithms of the sizes
// that LOVE 11.4 asked for while it played a particle scene, and both have 58% over 1 KiB.
constexpr std::uint32_t smallest_engine_bytes = 23;
constexpr std::uint32_t engine_doublings = 13;
constexpr double mean_engine_bytes =
    1.5 * (smallest_engine_bytes << engine_doublings) / engine_doublings;

constexpr auto patterns = std::to_array<PatternInfo>({
    {Pattern::bulk, "bulk", "Allocate --count blocks of 64 bytes, free them all, and again", 50000},
    {Pattern::churn, "churn",
     "--count live blocks of 64 bytes; free one at random and allocate another", 2500},
    {Pattern::mixed, "mixed", "The same over 16 sizes from 16 to 320 bytes, on each of --threads",
     2500},
    {Pattern::levels, "levels",
     "Load and unload four levels under a 64 MiB budget, with a few survivors", 0},
    {Pattern::producer_consumer, "producer-consumer",
     "In pairs of --threads, one allocates mixed sizes and the other frees", 0},
    {Pattern::frame, "frame",
     "--count temporaries of mixed sizes, which all die at the frame's end", 512},
    {Pattern::engine, "engine", "As churn, over a game engine's sizes, from 23 bytes to 184 KiB",
     1000},
});

// The masks only tell the compiler that the values fit their bit fields.
AllocatorOp allocation(std::uint64_t slot, std::uint32_t bytes) {
  return {static_cast<std::uint32_t>(slot) & 0x7fffffffU, 0, bytes};
}
AllocatorOp release(std::uint64_t slot, std::uint32_t bytes) {
  return {static_cast<std::uint32_t>(slot) & 0x7fffffffU, 1, bytes};
}

std::uint64_t frames_for(std::uint64_t ops) { return (ops + frame_ops - 1) / frame_ops; }

// A small count gets several cycles to a frame, so that all frames hold about the same work.
class Bulk final : public OpStream {
 public:
  explicit Bulk(std::uint64_t count) : count_(count) {}

  void append_frame(std::vector<AllocatorOp>& ops) override {
    for (std::uint64_t i = 0; i < frame_ops; ++i) {
      ops.push_back(next_ < count_ ? allocation(next_, one_size_bytes)
                                   : release(next_ - count_, one_size_bytes));
      if (++next_ == 2 * count_) next_ = 0;
      if (next_ == 0 && 2 * count_ > frame_ops - i - 1) break;
    }
  }

  std::size_t slots() const override { return count_; }

 private:
  std::uint64_t count_;
  std::uint64_t next_ = 0;
};

class Churn final : public OpStream {
 public:
  Churn(const Cell& cell, std::size_t thread)
      : random_(cell.seed, thread), pattern_(cell.pattern), sizes_(cell.count) {}

  void append_frame(std::vector<AllocatorOp>& ops) override {
    for (const std::size_t end = ops.size() + frame_ops; ops.size() < end;) {
      const bool filling = filled_ < sizes_.size();
      const std::size_t slot = filling ? filled_++ : random_.below(sizes_.size());
      if (!filling) ops.push_back(release(slot, sizes_[slot]));
      sizes_[slot] = draw_size();
      ops.push_back(allocation(slot, sizes_[slot]));
    }
  }

  std::size_t slots() const override { return sizes_.size(); }

 private:
  std::uint32_t draw_size() {
    if (pattern_ == Pattern::churn) return one_size_bytes;
    if (pattern_ == Pattern::mixed) return mixed_sizes[random_.below(mixed_sizes.size())];
    const std::uint32_t lowest = smallest_engine_bytes << random_.below(engine_doublings);
    return lowest + random_.below(lowest);
  }

  Random random_;
  Pattern pattern_;
  std::vector<std::uint32_t> sizes_;
  std::size_t filled_ = 0;
};

class Temporaries final : public OpStream {
 public:
  Temporaries(const Cell& cell, std::size_t thread)
      : random_(cell.seed, thread), count_(cell.count) {}

  void append_frame(std::vector<AllocatorOp>& ops) override {
    const std::size_t first = ops.size();
    for (std::uint64_t slot = 0; slot < count_; ++slot)
      ops.push_back(allocation(slot, mixed_sizes[random_.below(mixed_sizes.size())]));
    for (std::uint64_t slot = 0; slot < count_; ++slot)
      ops.push_back(release(slot, ops[first + slot].bytes));
  }

  std::size_t slots() const override { return count_; }

 private:
  Random random_;
  std::uint64_t count_;
};

// Both threads of a pair draw the same sizes.
class Handoff final : public OpStream {
 public:
  Handoff(const Cell& cell, std::size_t thread)
      : random_(cell.seed, thread / 2), consumer_(thread % 2 == 1) {}

  void append_frame(std::vector<AllocatorOp>& ops) override {
    for (std::size_t slot = 0; slot < handoff_slots; ++slot) {
      const std::uint32_t bytes = mixed_sizes[random_.below(mixed_sizes.size())];
      ops.push_back(consumer_ ? release(slot, bytes) : allocation(slot, bytes));
    }
  }

  std::size_t slots() const override { return handoff_slots; }

 private:
  Random random_;
  bool consumer_;
};

// A level fills 85% of the budget, mostly with a few object types of its own, and unloads in random
// order. One block in 500 survives until the end of the next level.
class Levels final : public OpStream {
 public:
  explicit Levels(std::uint64_t seed)
      : random_(seed), level_(most_blocks), unloading_(most_blocks) {}

  void append_frame(std::vector<AllocatorOp>& ops) override {
    const std::uint64_t part = frame_ % level_half_frames;
    const bool loading = frame_ / level_half_frames % 2 == 0;
    if (part == 0) loading ? plan_load() : plan_unload();
    const std::vector<AllocatorOp>& plan = loading ? level_ : unloading_;
    for (std::size_t i = plan.size() * part / level_half_frames;
         i < plan.size() * (part + 1) / level_half_frames; ++i) {
      ops.push_back(plan[i]);
    }
    ++frame_;
  }

  std::size_t slots() const override { return 2 * most_blocks; }

 private:
  static constexpr std::size_t most_blocks = 600000;

  std::uint32_t draw_size(std::span<const std::uint32_t> types) {
    const std::uint32_t kind = random_.below(10000);
    if (kind < 5) return 2048 + random_.below(30000);
    if (kind < 1500) return 8 + random_.below(1 + random_.below(500));
    return types[random_.below(types.size())];
  }

  void plan_load() {
    std::array<std::uint32_t, 6> types{};
    for (std::uint32_t& bytes : types) bytes = 16 + 4 * random_.below(96);
    // Levels take turns with the two halves of the slots, which leaves the survivors theirs.
    const std::size_t first_slot = frame_ / (2 * level_half_frames) % 2 * most_blocks;
    level_.clear();
    for (std::uint64_t total = 0;
         total < level_budget_bytes * 85 / 100 && level_.size() < most_blocks;) {
      level_.push_back(allocation(first_slot + level_.size(), draw_size(types)));
      total += level_.back().bytes;
    }
  }

  void plan_unload() {
    unloading_.assign(survivors_.begin(), survivors_.end());
    survivors_.clear();
    for (const AllocatorOp op : level_) {
      (random_.below(500) == 0 ? survivors_ : unloading_).push_back(release(op.slot, op.bytes));
    }
    random_.shuffle(unloading_);
  }

  Random random_;
  std::uint64_t frame_ = 0;
  std::vector<AllocatorOp> level_;
  std::vector<AllocatorOp> unloading_;
  std::vector<AllocatorOp> survivors_;
};

}  // namespace

std::span<const PatternInfo> allocation_patterns() { return patterns; }

std::unique_ptr<OpStream> make_op_stream(const Cell& cell, std::size_t thread) {
  switch (cell.pattern) {
    case Pattern::bulk:
      return std::make_unique<Bulk>(cell.count);
    case Pattern::levels:
      return std::make_unique<Levels>(cell.seed);
    case Pattern::producer_consumer:
      return std::make_unique<Handoff>(cell, thread);
    case Pattern::frame:
      return std::make_unique<Temporaries>(cell, thread);
    case Pattern::trace:
      return open_compiled_trace(cell.compiled_trace);
    default:
      return std::make_unique<Churn>(cell, thread);
  }
}

PatternShape pattern_shape(const Cell& cell) {
  const auto blocks = static_cast<double>(cell.count * cell.threads);
  switch (cell.pattern) {
    case Pattern::bulk: {
      const std::uint64_t cycle = frames_for(2 * cell.count);
      return {0, cycle * std::max<std::uint64_t>(1, 400 / cycle), frame_ops,
              blocks * one_size_bytes};
    }
    case Pattern::levels:
      return {0, 2 * level_half_frames * levels_played, 1200, level_budget_bytes};
    case Pattern::producer_consumer:
      return {16, 1000, frame_ops,
              handoff_slots * mean_mixed_bytes * static_cast<double>(cell.threads)};
    case Pattern::frame:
      return {4, std::max<std::uint64_t>(16, 500 * frame_ops / (2 * cell.count)),
              2 * static_cast<double>(cell.count), blocks * mean_mixed_bytes};
    case Pattern::engine:
      // Only a block's first byte is written, so pages go on being touched for the first time long
      // after the slots are full. Fewer frames are timed, since the proof fills every byte.
      return {frames_for(150 * cell.count), 100, frame_ops, blocks * mean_engine_bytes};
    default:
      // The warm-up fills the slots and then replaces each block about twice.
      return {frames_for(5 * cell.count), 500, frame_ops, blocks * mean_mixed_bytes};
  }
}

bool ends_a_level(const Cell& cell, std::uint64_t frame) {
  return cell.pattern == Pattern::levels && (frame + 1) % (2 * level_half_frames) == 0;
}

}  // namespace particlebench::bench
