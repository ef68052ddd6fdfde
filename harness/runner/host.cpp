#include "runner/host.hpp"

#include <algorithm>
#include <thread>

namespace particlebench::bench {
namespace {

using namespace std::chrono_literals;

constexpr double quiet_margin = 1.05;
constexpr std::size_t spare_candidates = 3;
constexpr int readings_of_a_candidate = 48;

}  // namespace

double quiet_limit(const ProbeFloor& floor) { return quiet_margin * floor.value().value_or(0); }

void Host::survey_load() {
  std::map<int, std::uint64_t> before = os::busy_ticks();
  std::this_thread::sleep_for(50ms);
  std::map<int, std::uint64_t> after = os::busy_ticks();
  by_load_.clear();
  for (const os::Cpu& cpu : choice_.cpus) {
    std::uint64_t ticks = 0;
    for (const int sibling : cpu.core) ticks += after[sibling] - before[sibling];
    // A lone tick is as likely a passing interrupt.
    by_load_.emplace_back(ticks / 2, cpu);
  }
  // Among equals our own comes first, so that runs which start together pick different ones.
  std::ranges::stable_sort(by_load_, {}, [current = os::current_cpu()](const auto& entry) {
    return std::pair(entry.first, entry.second.id != current);
  });
}

std::vector<int> Host::choose_cpus(std::size_t threads) {
  std::vector<os::Cpu> idlest_first;
  std::map<int, std::pair<std::uint64_t, int>> load_and_busy_readings;
  for (const auto& [load, cpu] : by_load_) {
    idlest_first.push_back(cpu);
    load_and_busy_readings[cpu.id].first = load;
  }
  const std::size_t wanted = std::min(threads, choice_.width());
  std::vector<int> cpus = separate_cores_first(idlest_first);
  cpus.resize(std::max(wanted, std::min(choice_.cores(), wanted + spare_candidates)));

  const auto until = std::chrono::steady_clock::now() + patience;
  do {
    const double limit = quiet_limit(floor_);
    for (const int cpu : cpus) {
      int busy = 0;
      for (int i = 0; i < readings_of_a_candidate; ++i)
        busy += probe({&cpu, 1}).crowding > limit ? 1 : 0;
      load_and_busy_readings[cpu].second = 4 * busy / readings_of_a_candidate;
    }
    std::ranges::stable_sort(cpus, {}, [&](int cpu) { return load_and_busy_readings[cpu]; });
  } while (load_and_busy_readings[cpus[wanted - 1]].second != 0 &&
           std::chrono::steady_clock::now() < until);
  unpin();
  cpus.resize(wanted);
  return cpus;
}

ProbeReading Host::probe(std::span<const int> cpus) {
  ProbeReading worst;
  for (std::size_t i = cpus.size(); i-- != 0;) {
    if (pinned_ != cpus[i]) os::pin_thread(cpus.subspan(i, 1));
    pinned_ = cpus[i];
    const ProbeReading reading = read_probe();
    if (reading.steady) floor_.add(reading.crowding);
    if (reading.crowding > worst.crowding) worst = reading;
  }
  return worst;
}

void Host::unpin() {
  os::pin_thread(allowed_);
  pinned_ = -1;
}

ProbeReading TurnWatch::await_quiet(std::span<const int> cpus) {
  ProbeReading reading = last_cpus_ == cpus.size() ? last_ : host_->probe(cpus);
  // Waiting may also take half as long as playing has.
  const Clock::time_point from = Clock::now();
  const auto until = from + (from - start_ - waited_) / 2 - waited_ + host_->patience;
  while (limit_ > 0 && reading.crowding > limit_ && Clock::now() < until)
    reading = host_->probe(cpus);
  waited_ += Clock::now() - from;
  return reading;
}

}  // namespace particlebench::bench
