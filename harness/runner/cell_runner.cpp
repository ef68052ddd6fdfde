#include "runner/cell_runner.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "core/text.hpp"
#include "runner/judge.hpp"
#include "workload/random.hpp"

namespace particlebench::bench {
namespace {

// A longer run adds neighbouring slices together, so that memory does not grow with --loops.
constexpr std::uint64_t most_samples = 128;

class CellRunner {
 public:
  CellRunner(const RunContext& context, const PlannedCell& planned)
      : context_(&context),
        planned_(&planned),
        cell_(&planned.cell),
        outcomes_(planned.cases.size()),
        turn_order_(planned.cell.seed, planned.index) {}

  void prove() {
    for (std::size_t i = 0; i < outcomes_.size(); ++i) {
      if (!case_at(i).skip_reason.empty()) end(i, {Status::skipped, case_at(i).skip_reason});
    }
    try {
      reference_ = play_reference();
    } catch (const CaseEnded& ended) {
      for_each_running([&](std::size_t) { throw CaseEnded(ended); });
    }
    for_each_running([&](std::size_t i) {
      require_able(case_at(i), reference_.demand, context_->sweep->strategies_named);
      if (case_at(i).role != Role::row) return;
      const Report& proof = outcomes_[i].proof.emplace(play_alone(*start(i, Pass::proof)));
      end(i, judge(case_at(i), proof, reference_,
                   context_->builds[case_at(i).build].info.fast_math || this_build().fast_math));
      advance(1);
    });
  }

  void measure() {
    const std::size_t anchor =
        static_cast<std::size_t>(std::find_if(planned_->cases.begin(), planned_->cases.end(),
                                              [](const Case& one) { return one.is_baseline; }) -
                                 planned_->cases.begin());
    // The twin would only fail as the baseline did.
    if (!outcomes_[anchor].running()) outcomes_.back().status = Status::skipped;
    for (const std::vector<std::size_t>& group : groups(anchor)) time_group(group, anchor);
    for_each_running([&](std::size_t i) {
      if (case_at(i).role != Role::row) return;
      outcomes_[i].frames = time_frames(i);
      // They would count one thread's share of the work.
      if (context_->system.counters && threads_of(i) == 1)
        outcomes_[i].counters = play_alone(*start(i, Pass::counters)).counters;
      advance(frame_pass_replicas);
    });
  }

  std::vector<CaseOutcome> take_outcomes() { return std::move(outcomes_); }

 private:
  using Worker = std::unique_ptr<WorkerHandle>;

  const Case& case_at(std::size_t i) const { return planned_->cases[i]; }
  std::size_t threads_of(std::size_t i) const {
    return case_at(i).entry->info.threaded ? cell_->threads : 1;
  }

  void end(std::size_t i, const CaseEnded& ended) {
    outcomes_[i].status = ended.status;
    outcomes_[i].note = ended.note;
  }

  // A failure ends that case alone.
  void attempt(std::size_t i, auto step) {
    if (!outcomes_[i].running()) return;
    try {
      step(i);
    } catch (const CaseEnded& ended) {
      end(i, ended);
    }
  }

  void for_each_running(auto step) {
    for (std::size_t i = 0; i < outcomes_.size(); ++i) attempt(i, step);
  }

  void advance(double passes) {
    passes_done_ += passes;
    const auto running = std::count_if(outcomes_.begin(), outcomes_.end(),
                                       [](const CaseOutcome& one) { return one.running(); });
    const auto each = static_cast<double>(context_->sweep->rounds + 1 + frame_pass_replicas);
    context_->on_progress(std::min(1.0, passes_done_ / (static_cast<double>(running + 1) * each)));
  }

  Worker launch(std::size_t i, Pass pass) const {
    const auto cpus = static_cast<std::ptrdiff_t>(std::min(threads_of(i), context_->cpus.size()));
    const Job job{pass,
                  *cell_,
                  case_at(i).strategy,
                  reference_.demand,
                  {context_->cpus.begin(), context_->cpus.begin() + cpus}};
    return std::make_unique<WorkerHandle>(context_->builds[case_at(i).build], job,
                                          context_->sweep->timeout_seconds);
  }

  static Worker started(Worker worker) {
    worker->await_start();
    return worker;
  }
  Worker start(std::size_t i, Pass pass) const { return started(launch(i, pass)); }
  Worker start(const Build& build, const Job& job) const {
    return started(std::make_unique<WorkerHandle>(build, job, context_->sweep->timeout_seconds));
  }

  void warm_up(WorkerHandle& worker) const {
    worker.play_through(cell_->warmup, 4 * planned_->slice_frames, true);
  }

  Report play_alone(WorkerHandle& worker) const {
    warm_up(worker);
    worker.play_through(cell_->loops, planned_->slice_frames, false);
    return worker.finish();
  }

  // No container has a part in this, so whatever goes wrong is the model's fault.
  Report play_reference() const {
    const Build own{.choice = {.program = os::own_program()}};
    const std::string model =
        cell_->is_basic() ? "in the reference model: "
                          : "the model " + in_quotes(cell_->model) + " fails in a plain vector: ";
    try {
      if (!cell_->is_basic()) start(own, {.pass = Pass::trial, .cell = *cell_});
      Report forwards = play_alone(*start(own, {.pass = Pass::reference, .cell = *cell_}));
      if (cell_->is_basic() || this_build().fast_math) return forwards;
      const Report backwards = play_alone(*start(own, {Pass::reference, *cell_, {.parameter = 1}}));
      if (backwards.checksum == forwards.checksum && backwards.drawn == forwards.drawn)
        return forwards;
      throw CaseEnded{Status::mismatch,
                      "it is not deterministic. Set every field in spawn, take random numbers only "
                      "from the Birth or the particle, and keep no state outside the particle"};
    } catch (const CaseEnded& ended) {
      throw CaseEnded{ended.status, model + ended.note};
    }
  }

  // As many cases as fit in memory together, each group with the anchor.
  std::vector<std::vector<std::size_t>> groups(std::size_t anchor) const {
    std::vector<std::vector<std::size_t>> groups{{anchor}};
    for (std::size_t i = 0; i < outcomes_.size(); ++i) {
      if (i == anchor || !outcomes_[i].running()) continue;
      if (groups.back().size() >= planned_->most_workers) groups.push_back({anchor});
      groups.back().push_back(i);
    }
    return groups;
  }

  void time_group(const std::vector<std::size_t>& group, std::size_t anchor) {
    std::vector<Samples> samples(outcomes_.size());
    for (std::uint64_t round = 0; round < context_->sweep->rounds; ++round)
      time_round(group, samples);
    for (const std::size_t i : group) {
      if (!outcomes_[i].samples.empty()) continue;  // the anchor keeps its first group's
      outcomes_[i].samples = samples[i];
      if (outcomes_[anchor].running()) outcomes_[i].anchor_samples = samples[anchor];
    }
  }

  void time_round(std::vector<std::size_t> order, std::vector<Samples>& samples) {
    const std::uint64_t slices =
        (cell_->loops + planned_->slice_frames - 1) / planned_->slice_frames;
    const std::uint64_t kept = std::min(slices, most_samples);
    std::vector<Worker> workers(outcomes_.size());
    const auto in_turn = [&](auto step) {
      turn_order_.shuffle(order);
      for (const std::size_t i : order) {
        attempt(i, step);
        if (!outcomes_[i].running()) workers[i].reset();
      }
    };
    in_turn([&](std::size_t i) { workers[i] = launch(i, Pass::timed); });
    in_turn([&](std::size_t i) { workers[i]->await_start(); });
    in_turn([&](std::size_t i) {
      warm_up(*workers[i]);
      samples[i].emplace_back(kept);
    });
    for (std::uint64_t slice = 0; slice < slices; ++slice) {
      // Equal slices, since a short last one would be mostly overhead.
      const Turn turn{cell_->loops * (slice + 1) / slices - cell_->loops * slice / slices};
      in_turn([&](std::size_t i) {
        samples[i].back()[slice * kept / slices] += workers[i]->play(turn).at(0);
      });
      advance(static_cast<double>(order.size()) / static_cast<double>(slices));
    }
    in_turn([&](std::size_t i) { check_final_state(i, workers[i]->finish()); });
  }

  // The proof pass vouches for a timed pass only if both end in the same state.
  void check_final_state(std::size_t i, const Report& timed) const {
    const std::optional<Report>& proof = outcomes_[i].proof;
    if (proof && proof->final_state != timed.final_state) {
      throw CaseEnded{Status::mismatch,
                      "a timed pass ended with other particles than the proof pass"};
    }
  }

  // Replicas take turns, so that each frame's median is known as soon as they have all played it.
  FrameTimes time_frames(std::size_t i) const {
    std::array<Worker, frame_pass_replicas> replicas;
    for (Worker& replica : replicas) replica = launch(i, Pass::frames);
    for (const Worker& replica : replicas) replica->await_start();
    for (const Worker& replica : replicas) warm_up(*replica);

    FrameMedians medians(replicas.size());
    const std::uint64_t turn_frames =
        std::max<std::uint64_t>(planned_->slice_frames, replicas.size());
    std::array<std::uint64_t, frame_pass_replicas> played{};
    for (std::uint64_t start = 0; played.front() < cell_->loops; start += turn_frames) {
      for (std::size_t r = 0; r < replicas.size(); ++r) {
        // A turn's first frame is slow, so no two replicas start a turn on the same frame.
        const std::uint64_t until =
            std::min(cell_->loops, start + turn_frames * (r + 1) / replicas.size());
        if (until > played[r]) medians.add(r, replicas[r]->play({until - played[r]}));
        played[r] = until;
      }
    }
    return medians.summary();
  }

  const RunContext* context_;
  const PlannedCell* planned_;
  const Cell* cell_;
  std::vector<CaseOutcome> outcomes_;
  Report reference_;
  Random turn_order_;
  double passes_done_ = 0;
};

}  // namespace

std::vector<CaseOutcome> prove_cell(const RunContext& context, const PlannedCell& planned) {
  CellRunner runner(context, planned);
  runner.prove();
  return runner.take_outcomes();
}

std::vector<CaseOutcome> measure_cell(const RunContext& context, const PlannedCell& planned) {
  CellRunner runner(context, planned);
  runner.prove();
  runner.measure();
  return runner.take_outcomes();
}

}  // namespace particlebench::bench
