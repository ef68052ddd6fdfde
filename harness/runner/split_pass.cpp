#include "runner/split_pass.hpp"

#include <algorithm>

namespace particlebench::bench {

SplitFrames split_frames(const CellWorkers& cell, Host& host, std::size_t index) {
  constexpr std::uint64_t most_frames = 4096;
  const std::vector<int> cpus = host.choose_cpus(cell.threads_of(index));
  std::vector<Worker> workers;
  workers.push_back(cell.launch(index, Pass::split, cpus));
  // A SIMD pass reads ahead only when it draws, so the difference would not be its draw's time.
  if (cell.planned->cell.render && !cell.case_at(index).entry->uses_packs)
    workers.push_back(cell.launch(index, Pass::split_undrawn, cpus));
  for (const Worker& worker : workers) {
    worker->await_start();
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
