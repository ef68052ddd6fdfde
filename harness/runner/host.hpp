// The machine as a sweep finds it from moment to moment: where it is quiet, and when.
#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "os/cpu_choice.hpp"
#include "runner/probe.hpp"

namespace particlebench::bench {

// The most crowding that counts as quiet; 0 if there is no floor.
double quiet_limit(const ProbeFloor& floor);

using Patience = std::chrono::duration<double>;

class Host {
 public:
  explicit Host(CpuChoice choice) : choice_(std::move(choice)) {}

  const CpuChoice& choice() const { return choice_; }
  const ProbeFloor& floor() const { return floor_; }

  // Takes a twentieth of a second, to see which cores other programs are using.
  void survey_load();

  // How long to wait for quiet before a round, and again within it.
  Patience patience{0.01};

  // The quietest CPUs now, at most `threads` of them. A worker must stay on those that it starts
  // on: moving it changes its time.
  std::vector<int> choose_cpus(std::size_t threads);

  // The worst of those CPUs. It leaves the calling thread on the first.
  ProbeReading probe(std::span<const int> cpus);

  // Lets the calling thread, and the workers that it starts, run anywhere again.
  void unpin();

 private:
  CpuChoice choice_;
  std::vector<int> allowed_ = os::allowed_cpus();
  std::vector<std::pair<std::uint64_t, os::Cpu>> by_load_;
  ProbeFloor floor_;
  int pinned_ = -1;
};

// Probes between the turns of workers that are alive together, and waits for quiet before each.
class TurnWatch {
 public:
  explicit TurnWatch(Host& host) : host_(&host), limit_(quiet_limit(host.floor())) {}
  TurnWatch(const TurnWatch&) = delete;
  TurnWatch& operator=(const TurnWatch&) = delete;
  ~TurnWatch() { host_->unpin(); }

  // Returns the worse of the readings before and after the turn.
  ProbeReading around(std::span<const int> cpus, auto turn) {
    const ProbeReading before = await_quiet(cpus);
    turn();
    last_ = host_->probe(cpus);
    last_cpus_ = cpus.size();
    return before.crowding > last_.crowding ? before : last_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  ProbeReading await_quiet(std::span<const int> cpus);

  Host* host_;
  double limit_;
  ProbeReading last_;
  std::size_t last_cpus_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::duration waited_{};
};

}  // namespace particlebench::bench
