// The cases as ordinary benchmarks. One iteration is a whole replay of the cell, so every iteration
// does the same work however many Google Benchmark chooses. All run in this process, one after
// another, with none of `run`'s protection from heap history and drift.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <deque>
#include <iostream>
#include <numeric>

#include "catalog/build_info.hpp"
#include "commands/commands.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "plan/plan.hpp"
#include "worker/subject.hpp"

namespace particlebench::bench {
namespace {

void for_each_slice(Subject& subject, std::uint64_t frames, std::uint64_t slice_frames, auto play) {
  for (std::uint64_t done = 0; done < frames; done += slice_frames) {
    const std::uint64_t count = std::min(slice_frames, frames - done);
    subject.prepare(count);
    play(count);
  }
}

class CellBenchmarks {
 public:
  explicit CellBenchmarks(const PlannedCell& planned) : planned_(&planned) {}

  bool failed() const { return failed_; }

  void run(benchmark::State& state, const Case& one) {
    try {
      const Job job{.pass = Pass::timed,
                    .cell = planned_->cell,
                    .strategy = one.strategy,
                    .demand = reference().demand};
      Report report;
      for ([[maybe_unused]] const auto iteration : state) report = replay(state, job);
      const bool lossy = report.dropped + report.evicted != 0;
      if (lossy || one.entry->is_reference()) {
        state.SetLabel(lossy ? "lossy" : "reference");
      } else if (report.final_state != reference().final_state && !this_build().fast_math) {
        failed_ = true;
        state.SkipWithError("mismatch: it ended with other particles than the reference model");
      } else {
        state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(reference().work));
      }
    } catch (const CaseEnded& ended) {
      state.SkipWithError(ended.note.c_str());
    }
  }

 private:
  const Report& reference() {
    if (reference_) return *reference_;
    const Job job{.pass = Pass::reference,
                  .cell = planned_->cell,
                  .strategy = {.name = std::string(plain_reference)}};
    if (!job.cell.is_basic()) try_model(job.cell);
    const std::unique_ptr<Subject> model = make_particle_subject(job);
    for_each_slice(*model, job.cell.warmup + job.cell.loops, planned_->slice_frames,
                   [&](std::uint64_t frames) {
                     for (std::size_t frame = 0; frame < frames; ++frame) model->prove(frame);
                   });
    return reference_.emplace(model->report());
  }

  // Pausing costs a microsecond or so, which is too much for each frame of a disturbed cell.
  Report replay(benchmark::State& state, const Job& job) const {
    state.PauseTiming();
    std::unique_ptr<Subject> subject = make_particle_subject(job);
    for_each_slice(*subject, job.cell.warmup, planned_->slice_frames,
                   [&](std::uint64_t frames) { warm_up(*subject, job.cell, frames); });
    double manual_ns = 0;
    for_each_slice(*subject, job.cell.loops, planned_->slice_frames, [&](std::uint64_t frames) {
      state.ResumeTiming();
      if (job.cell.disturbed()) {
        const std::vector<float> times = time_each_frame(*subject, job.cell, frames);
        manual_ns = std::accumulate(times.begin(), times.end(), manual_ns);
      } else {
        subject->play(0, frames);
      }
      state.PauseTiming();
    });
    Report report = subject->report();
    subject.reset();
    state.SetIterationTime(manual_ns / 1e9);
    state.ResumeTiming();
    return report;
  }

  const PlannedCell* planned_;
  std::optional<Report> reference_;
  bool failed_ = false;
};

std::string name_of(const Cell& cell, const Case& one) {
  std::string name = one.strategy.label + "/" + printable(cell.workload.name);
  const auto add = [&](const char* axis, std::uint64_t value, std::uint64_t usual) {
    if (value != usual) name += std::string("/") + axis + ":" + std::to_string(value);
  };
  add("live", cell.live, 0);
  add("instances", cell.instances, 1);
  if (cell.is_basic()) {
    add("size", cell.particle_bytes, core_particle_bytes);
  } else {
    name += "/model:" + cell.model;
  }
  add("workers", cell.threads, 1);
  if (cell.kernel != KernelKind::euler)
    name += "/" + std::string(kernel_names[static_cast<std::size_t>(cell.kernel)]);
  if (cell.aged_heap) name += "/aged";
  if (cell.displaced_bytes != 0) name += "/cold";
  if (cell.render) name += "/render";
  if (cell.sort) name += "/sort";
  if (cell.paused != 0) name += "/paused:" + shortest(cell.paused);
  if (cell.hidden != 0) name += "/hidden:" + shortest(cell.hidden);
  if (cell.dt != 1.0 / 60) name += "/dt:" + shortest(cell.dt);
  add("loops", cell.loops, 0);
  return name;
}

void initialise(std::vector<std::string> flags) {
  static std::string program = "particlebench gbench";  // Google Benchmark keeps the pointer
  std::vector<char*> arguments{program.data()};
  for (std::string& flag : flags) arguments.push_back(flag.data());
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (count > 1)
    throw UsageError("Google Benchmark does not know the flag " + in_quotes(arguments[1]));
}

}  // namespace

int gbench_command(const CommandLine& line) {
  const Sweep sweep = make_sweep(Command::run, line.sweep);
  const Plan plan = make_plan(sweep);
  if (const std::optional<int> status = hand_over_unless_held(line, plan.case_names(false)))
    return *status;
  for (const std::string& note : sweep.notes) std::cerr << "note: " << note << '\n';
  initialise(line.benchmark_flags);
  benchmark::AddCustomContext("particlebench", this_build().version + ", " + this_build().compiler +
                                                   " " + this_build().flags);
  std::deque<CellBenchmarks> cells;
  for (const PlannedCell& planned : plan.cells) {
    CellBenchmarks& cell = cells.emplace_back(planned);
    for (const Case& one : planned.cases) {
      if (!one.strategy.malloc.empty())
        throw UsageError("gbench runs in one process, so preload or link a malloc in place of @" +
                         one.strategy.malloc);
      if (one.role != Role::row || !one.skip_reason.empty()) continue;
      const auto run = [&cell, &one](benchmark::State& state) { cell.run(state, one); };
      auto* const registered = benchmark::RegisterBenchmark(name_of(planned.cell, one).c_str(), run)
                                   ->Unit(benchmark::kMicrosecond);
      if (planned.cell.disturbed()) {
        // With manual time, reaching the usual minimum would take minutes of displacing caches.
        registered->UseManualTime()->Iterations(3);
      } else if (planned.cell.threads > 1) {
        registered->UseRealTime();
      }
    }
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) return exit_usage;
  benchmark::Shutdown();
  return std::any_of(cells.begin(), cells.end(),
                     [](const CellBenchmarks& cell) { return cell.failed(); })
             ? exit_failed
             : exit_ok;
}

}  // namespace particlebench::bench
