#include "runner/passes.hpp"

#include <algorithm>
#include <array>

namespace particlebench::bench {
namespace {

// Cuts a pass into equal turns, since a short last one would be mostly overhead.
class Slicing {
 public:
  explicit Slicing(const PlannedCell& planned)
      : frames_(planned.cell.loops),
        turns_((frames_ + planned.slice_frames - 1) / planned.slice_frames) {}

  std::uint64_t turns() const { return turns_; }
  std::uint64_t frames_before(std::uint64_t turn) const { return frames_ * turn / turns_; }

  // A long run adds neighbouring turns together, so that memory does not grow with --loops.
  std::uint64_t slices() const { return std::min<std::uint64_t>(turns_, 128); }
  std::uint64_t slice_of(std::uint64_t turn) const { return turn * slices() / turns_; }
  std::uint64_t turns_before(std::uint64_t slice) const {
    return (slice * turns_ + slices() - 1) / slices();
  }

 private:
  std::uint64_t frames_;
  std::uint64_t turns_;
};

// As many cases as fit in memory together, each group with the anchor.
std::vector<std::vector<std::size_t>> groups_of(const CellWorkers& cell,
                                                const std::vector<bool>& wanted) {
  const std::size_t anchor = cell.planned->anchor();
  std::vector<std::vector<std::size_t>> groups{{anchor}};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (i == anchor || !wanted[i] || !cell.outcomes[i].running()) continue;
    if (groups.back().size() >= cell.planned->most_workers) groups.push_back({anchor});
    groups.back().push_back(i);
  }
  return groups;
}

// The proof pass vouches for a timed pass only if both end in the same state.
void check_final_state(const CaseOutcome& outcome, const Report& timed) {
  if (outcome.proof && outcome.proof->final_state != timed.final_state)
    throw CaseEnded{Status::mismatch,
                    "a timed pass ended with other particles than the proof pass"};
}

// Returns the slices of each of the cell's cases that is in the group.
std::vector<std::vector<Slice>> time_group(CellWorkers& cell, Host& host,
                                           std::vector<std::size_t> order, Random& turn_order,
                                           const std::function<void(double)>& on_slice) {
  const Slicing slicing(*cell.planned);
  std::size_t threads = 1;
  for (const std::size_t i : order) threads = std::max(threads, cell.threads_of(i));
  const std::vector<int> cpus = host.choose_cpus(threads);
  std::vector<std::vector<Slice>> slices(cell.outcomes.size());
  std::vector<Worker> workers(cell.outcomes.size());
  const auto in_turn = [&](auto step) {
    turn_order.shuffle(order);
    for (const std::size_t i : order) {
      cell.attempt(i, step);
      if (!cell.outcomes[i].running()) workers[i].reset();
    }
  };
  in_turn([&](std::size_t i) { workers[i] = cell.launch(i, Pass::timed, cpus); });
  in_turn([&](std::size_t i) { workers[i]->await_answer(); });
  in_turn([&](std::size_t i) {
    cell.warm_up(*workers[i]);
    slices[i].resize(slicing.slices());
    for (const int cpu : cell.cpus_of(i, cpus)) cell.outcomes[i].cpus.insert(cpu);
  });
  TurnWatch watch(host);
  for (std::uint64_t turn = 0; turn < slicing.turns(); ++turn) {
    const std::uint64_t index = slicing.slice_of(turn);
    const auto merged =
        static_cast<double>(slicing.turns_before(index + 1) - slicing.turns_before(index));
    in_turn([&](std::size_t i) {
      Answer answer;
      const ProbeReading reading = watch.around(cell.cpus_of(i, cpus), [&] {
        answer = workers[i]->play({slicing.frames_before(turn + 1) - slicing.frames_before(turn)});
      });
      Slice& slice = slices[i][index];
      slice.ns += answer.times_ns.at(0);
      slice.crowding += reading.crowding * answer.stretch / merged;
      slice.multiply_ns += reading.multiply_ns / merged;
    });
    on_slice(static_cast<double>(turn + 1) / static_cast<double>(slicing.turns()));
  }
  in_turn([&](std::size_t i) { check_final_state(cell.outcomes[i], workers[i]->finish()); });
  return slices;
}

}  // namespace

void time_round(CellWorkers& cell, Host& host, const std::vector<bool>& wanted, Random& turn_order,
                const std::function<void(double)>& on_slice) {
  const std::size_t anchor = cell.planned->anchor();
  const std::vector<std::vector<std::size_t>> groups = groups_of(cell, wanted);
  for (CaseOutcome& outcome : cell.outcomes) outcome.rounds.emplace_back();
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const auto slices = time_group(cell, host, groups[g], turn_order, [&](double share) {
      on_slice((static_cast<double>(g) + share) / static_cast<double>(groups.size()));
    });
    for (const std::size_t i : groups[g]) {
      if (i == anchor && g != 0) continue;
      Round& round = cell.outcomes[i].rounds.back();
      round.own = slices[i];
      if (cell.outcomes[anchor].running()) round.anchor = slices[anchor];
    }
  }
}

// Replicas take turns, so that each frame's median is known as soon as they have all played it.
FramesBySlice time_frames(const CellWorkers& cell, Host& host, std::size_t index) {
  const std::vector<int> cpus = host.choose_cpus(cell.threads_of(index));
  std::array<Worker, frame_pass_replicas> replicas;
  for (Worker& replica : replicas) replica = cell.launch(index, Pass::frames, cpus);
  for (const Worker& replica : replicas) replica->await_answer();
  for (const Worker& replica : replicas) cell.warm_up(*replica);

  const Slicing slicing(*cell.planned);
  std::vector<std::uint64_t> slice_ends;
  for (std::uint64_t slice = 1; slice <= slicing.slices(); ++slice)
    slice_ends.push_back(slicing.frames_before(slicing.turns_before(slice)));
  FrameMedians medians(replicas.size(), slice_ends);
  const std::uint64_t loops = cell.planned->cell.loops;
  const std::uint64_t turn_frames =
      std::max<std::uint64_t>(cell.planned->slice_frames, replicas.size());
  std::array<std::uint64_t, frame_pass_replicas> played{};
  TurnWatch watch(host);
  for (std::uint64_t start = 0; played.front() < loops; start += turn_frames) {
    for (std::size_t r = 0; r < replicas.size(); ++r) {
      // A turn's first frame is slow, so no two replicas start a turn on the same frame.
      const std::uint64_t until = std::min(loops, start + turn_frames * (r + 1) / replicas.size());
      if (until > played[r])
        watch.around(cpus,
                     [&] { medians.add(r, replicas[r]->play({until - played[r]}).times_ns); });
      played[r] = until;
    }
  }
  return medians.slices();
}

SplitFrames split_frames(const CellWorkers& cell, Host& host, std::size_t index) {
  constexpr std::uint64_t most_frames = 4096;
  const std::vector<int> cpus = host.choose_cpus(cell.threads_of(index));
  std::vector<Worker> workers;
  workers.push_back(cell.launch(index, Pass::split, cpus));
  // A SIMD pass reads ahead only when it draws, so the difference would not be its draw's time.
  if (cell.planned->cell.render && !cell.case_at(index).entry->uses_packs)
    workers.push_back(cell.launch(index, Pass::split_undrawn, cpus));
  for (const Worker& worker : workers) {
    worker->await_answer();
    cell.warm_up(*worker);
  }
  SplitFrames frames;
  TurnWatch watch(host);
  for (std::uint64_t left = std::min(cell.planned->cell.loops, most_frames); left != 0;) {
    const Turn turn{std::min(left, cell.planned->slice_frames)};
    for (const Worker& worker : workers) {
      std::vector<float> times;
      watch.around(cpus, [&] { times = worker->play(turn).times_ns; });
      for (std::size_t i = 0; i < times.size(); i += 2)
        (worker == workers.front() ? frames.whole : frames.undrawn)
            .push_back({times[i], times[i + 1]});
    }
    left -= turn.frames;
  }
  return frames;
}

}  // namespace particlebench::bench
