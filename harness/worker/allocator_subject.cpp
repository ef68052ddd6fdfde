#include <algorithm>
#include <deque>

#include "catalog/lookup.hpp"
#include "worker/block_checker.hpp"
#include "worker/footprint.hpp"
#include "worker/subject.hpp"
#include "worker/thread_team.hpp"
#include "workload/allocation_patterns.hpp"
#include "workload/size_profile.hpp"

namespace particlebench::bench {
namespace {

// One thread's share of the work.
struct Lane {
  Lane(const Cell& cell, std::size_t thread, std::size_t owner)
      : stream(make_op_stream(cell, thread)),
        slots(stream->slots()),
        checker(owner, cell.alignment) {}

  std::span<const AllocatorOp> frames(std::size_t first, std::size_t count) const {
    return {ops.data() + frame_starts[first], frame_starts[first + count] - frame_starts[first]};
  }

  std::unique_ptr<OpStream> stream;
  std::vector<AllocatorOp> ops;
  std::vector<std::size_t> frame_starts;
  std::vector<bool> ends_empty;  // of each frame; a trace's long frames come in parts
  std::int64_t live_blocks = 0;
  std::vector<void*> slots;
  std::vector<std::uint32_t> live_bytes;  // of each slot, for the proof
  BlockChecker checker;
  alignas(64) std::atomic<std::uint64_t> batches = 0;  // that a producer or a consumer has finished
};

Demand demand_of(const Cell& cell) {
  const SizeProfile profile = profile_sizes(cell);
  return {.peak_held = profile.peak_blocks,
          .one_size = profile.smallest_bytes == profile.largest_bytes,
          .largest_bytes = profile.largest_bytes,
          .tuned_classes = best_size_classes(profile, default_tuned_classes),
          .peak_bytes = profile.peak_bytes};
}

class AllocatorSubject final : public Subject {
 public:
  explicit AllocatorSubject(const Job& job)
      : cell_(&job.cell),
        handoff_(job.cell.pattern == Pattern::producer_consumer),
        proving_(job.proves()),
        entry_(find_strategy(Command::alloc, job.strategy.name)),
        footprint_(account_.meter(), entry_->is_malloc()),
        team_(job.cell.threads, job.cpus) {
    if (job.pass == Pass::reference) report_.demand = demand_of(job.cell);
    for (std::size_t thread = 0; thread < cell_->threads; ++thread) {
      Lane& lane = lanes_.emplace_back(*cell_, thread, handoff_ ? thread / 2 : thread);
      if (proving_) lane.live_bytes.resize(lane.slots.size());
    }
    const MakeDriver make = makers_for(case_name(*cell_, entry_->name)).driver;
    account_.charge(false, [&] {
      driver_.reset(make({job.strategy.parameter, job.demand.largest_bytes,
                          job.demand.tuned_classes, job.demand.peak_bytes, cell_->alignment}));
    });
  }

  void prepare(std::uint64_t frames) override {
    for (Lane& lane : lanes_) {
      lane.ops.clear();
      lane.ends_empty.clear();
      lane.frame_starts.assign(1, 0);
      for (std::uint64_t frame = 0; frame < frames; ++frame) {
        lane.stream->append_frame(lane.ops);
        lane.frame_starts.push_back(lane.ops.size());
        if (!entry_->per_frame) continue;
        for (const AllocatorOp op : lane.frames(frame, 1)) lane.live_blocks += op.is_free ? -1 : 1;
        lane.ends_empty.push_back(lane.live_blocks == 0);
      }
    }
  }

  void play(std::size_t first, std::size_t count) override {
    team_.run([&](std::size_t thread) { play_lane(thread, first, count); });
  }

  void prove(std::size_t frame) override {
    const bool timed = frame_ >= cell_->warmup;
    footprint_.begin_frame();
    account_.charge(timed, [&] { play(frame, 1); });
    for (Lane& lane : lanes_) {
      for (const AllocatorOp op : lane.frames(frame, 1)) {
        footprint_.count(op);
        if (!handoff_) lane.live_bytes[op.slot] = op.is_free ? 0 : op.bytes;
        report_.objects_at_end =
            op.is_free ? report_.objects_at_end - 1 : report_.objects_at_end + 1;
        report_.peak_live = std::max(report_.peak_live, report_.objects_at_end);
        report_.work += timed ? 1 : 0;
        report_.requests += timed && !op.is_free ? 1 : 0;
      }
    }
    footprint_.end_frame(*driver_, ends_a_level(*cell_, frame_++));
  }

  void begin_turn() override { team_.wake(); }
  void end_turn() override { team_.rest(); }

  Report report() override {
    Report report = report_;
    for (Lane& lane : lanes_) {
      for (std::uint32_t slot = 0; slot < lane.live_bytes.size(); ++slot) {
        if (lane.live_bytes[slot] != 0)
          lane.checker.read_back({slot & 0x7fffffffU, 1, lane.live_bytes[slot]}, lane.slots[slot]);
      }
      report.checksum = fold(report.checksum, lane.checker.checksum());
      if (lane.checker.fault() != nullptr) report.fault = lane.checker.fault();
    }
    account_.add_to(report);
    footprint_.add_to(report, *driver_);
    if (account_.meter() != nullptr) {
      account_.charge(false, [&] {
        if (driver_->trim()) report.trimmed_bytes = account_.meter()->bytes;
      });
    }
    return report;
  }

 private:
  void execute(Lane& lane, std::span<const AllocatorOp> ops, void** slots) {
    proving_ ? lane.checker.play(*driver_, ops, slots)
             : driver_->play(ops, slots, cell_->alignment);
  }

  void play_lane(std::size_t thread, std::size_t first, std::size_t count) {
    Lane& lane = lanes_[thread];
    std::span<const AllocatorOp> ops = lane.frames(first, count);
    if (entry_->per_frame) {
      for (std::size_t frame = first; frame != first + count; ++frame) {
        execute(lane, lane.frames(frame, 1), lane.slots.data());
        if (lane.ends_empty[frame]) driver_->reset();
      }
      return;
    }
    if (!handoff_) {
      execute(lane, ops, lane.slots.data());
      return;
    }
    // A producer may run a whole ring ahead of its consumer; a consumer stays a batch behind.
    const bool producer = thread % 2 == 0;
    const Lane& partner = lanes_[thread ^ 1];
    const std::uint64_t lead = producer ? handoff_slots / handoff_batch : 0;
    void** const ring = lanes_[thread & ~std::size_t{1}].slots.data();
    std::uint64_t partner_batches = 0;
    for (std::uint64_t batch = lane.batches; !ops.empty(); ops = ops.subspan(handoff_batch)) {
      spin_until([&] {
        if (batch >= partner_batches + lead)
          partner_batches = partner.batches.load(std::memory_order_acquire);
        return batch < partner_batches + lead || team_.failed();
      });
      if (team_.failed()) return;
      execute(lane, ops.first(handoff_batch), ring);
      lane.batches.store(++batch, std::memory_order_release);
    }
  }

  const Cell* cell_;
  bool handoff_;
  bool proving_;
  const CatalogEntry* entry_;
  std::deque<Lane> lanes_;
  std::unique_ptr<AllocatorDriver> driver_;

  std::uint64_t frame_ = 0;
  MemoryAccount account_;
  Footprint footprint_;
  Report report_;
  ThreadTeam team_;
};

}  // namespace

void report_out_of_memory() { throw std::bad_alloc(); }

std::unique_ptr<Subject> make_allocator_subject(const Job& job) {
  return std::make_unique<AllocatorSubject>(job);
}

}  // namespace particlebench::bench
