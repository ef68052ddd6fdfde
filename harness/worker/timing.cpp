#include "worker/subject.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <numeric>

#include "os/counters.hpp"
#include "os/cpus.hpp"

namespace particlebench::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<float, std::nano>;

float clock_cost_ns() {
  static const float cost = [] {
    std::array<float, 101> readings{};
    for (float& reading : readings) {
      const auto start = Clock::now();
      reading = Nanoseconds(Clock::now() - start).count();
    }
    std::sort(readings.begin(), readings.end());
    return readings[readings.size() / 2];
  }();
  return cost;
}

// Sees the time that goes to another process, to the hypervisor or to a CPU quota.
class StretchMeter {
 public:
  double stretch() const {
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    const os::ThreadUsage now = os::thread_usage();
    // A strategy that waits for something has only itself to blame.
    if (now.sleeps != usage_.sleeps || now.cpu_seconds <= usage_.cpu_seconds) return 1;
    return std::max(1.0, elapsed.count() / (now.cpu_seconds - usage_.cpu_seconds));
  }

 private:
  os::ThreadUsage usage_ = os::thread_usage();
  Clock::time_point start_ = Clock::now();
};

// One benchmark of one iteration, run again for every slice. Letting Google Benchmark choose the
// iterations would give each container a different history.
class SliceTimer final : benchmark::BenchmarkReporter {
 public:
  using Body = std::function<void(benchmark::State&)>;

  explicit SliceTimer(bool manual_time) {
    auto* const registered =
        benchmark::RegisterBenchmark("slice", [this](benchmark::State& state) { (*body_)(state); });
    registered->Iterations(1);
    manual_time ? registered->UseManualTime() : registered->UseRealTime();
  }

  double run(const Body& body) {
    body_ = &body;
    benchmark::RunSpecifiedBenchmarks(this);
    body_ = nullptr;
    return seconds_ * 1e9;
  }

 private:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    seconds_ = runs.front().real_accumulated_time;
  }

  const Body* body_ = nullptr;
  double seconds_ = 0;
};

}  // namespace

void warm_up(Subject& subject, const Cell& cell, std::uint64_t frames) {
  if (!cell.disturbed()) {
    subject.play(0, frames);
    return;
  }
  for (std::size_t frame = 0; frame < frames; ++frame) {
    subject.disturb(false);
    subject.play(frame, 1);
  }
}

std::vector<float> time_each_frame(Subject& subject, const Cell& cell, std::uint64_t frames) {
  std::vector<float> times(frames);
  const float clock_cost = clock_cost_ns();
  for (std::size_t frame = 0; frame < frames; ++frame) {
    if (cell.disturbed()) {
      subject.disturb(true);
      // The harness's clock should not be cold as well.
      static_cast<void>(Clock::now());
    }
    const auto start = Clock::now();
    subject.play(frame, 1);
    times[frame] = std::max(1.0F, Nanoseconds(Clock::now() - start).count() - clock_cost);
  }
  return times;
}

std::vector<float> time_in_parts(Subject& subject, std::uint64_t frames) {
  std::vector<float> times;
  const auto lap = [&, clock_cost = clock_cost_ns()](Clock::time_point from, Clock::time_point to) {
    times.push_back(std::max(1.0F, Nanoseconds(to - from).count() - clock_cost));
  };
  for (std::size_t frame = 0; frame < frames; ++frame) {
    subject.disturb(true);
    static_cast<void>(Clock::now());
    const auto start = Clock::now();
    subject.play_births(frame);
    const auto born = Clock::now();
    subject.play_rest(frame);
    const auto end = Clock::now();
    lap(start, born);
    lap(born, end);
  }
  return times;
}

Answer time_slice(Subject& subject, const Cell& cell, std::uint64_t frames) {
  static SliceTimer timer(cell.disturbed());
  double stretch = 1;
  const double ns = timer.run([&](benchmark::State& state) {
    // Here, because Google Benchmark's own set-up would undo it.
    const StretchMeter meter;
    subject.begin_turn();
    for ([[maybe_unused]] const auto iteration : state) {
      if (cell.disturbed()) {
        const std::vector<float> times = time_each_frame(subject, cell, frames);
        state.SetIterationTime(std::accumulate(times.begin(), times.end(), 0.0) / 1e9);
      } else {
        subject.play(0, frames);
      }
    }
    // Threads that share CPUs take them from each other by design.
    if (cell.threads == 1) stretch = meter.stretch();
  });
  return {.times_ns = {static_cast<float>(ns)}, .stretch = stretch};
}

void count_events(Subject& subject, const Cell& cell, std::uint64_t frames) {
  const std::size_t together = cell.disturbed() ? 1 : frames;
  for (std::size_t frame = 0; frame < frames; frame += together) {
    subject.disturb(true);
    os::Counters::start();
    subject.play(frame, together);
    os::Counters::stop();
  }
}

}  // namespace particlebench::bench
