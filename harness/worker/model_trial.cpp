#include "worker/model_trial.hpp"

#include <algorithm>
#include <vector>

#include "catalog/lookup.hpp"
#include "core/status.hpp"
#include "core/text.hpp"

namespace particlebench::bench {
namespace {

constexpr std::uint32_t births = 32;
constexpr std::uint64_t most_descendants = 10'000;  // of each, at one time
constexpr double most_lifespans = 20;
constexpr double least_patience_seconds = 120;
constexpr std::uint64_t most_updates = 100'000'000;

}  // namespace

void try_model(const Cell& cell) {
  double lifespan = 0;
  for (const Emitter& emitter : cell.workload.emitters)
    lifespan = std::max(lifespan, emitter.life.mean());
  std::vector<Particle> records;
  for (std::uint32_t i = 0; i < births; ++i)
    records.push_back({.lifespan = static_cast<float>(lifespan), .colour = i});

  // A very short frame would only make the wait long.
  const double dt = std::max(cell.dt, 1.0 / 240);
  const Sizing sizing;
  const std::unique_ptr<Simulation> plain(
      makers_for(case_name(cell, plain_reference))
          .simulation({.dt = static_cast<float>(dt), .emitters = {&sizing, 1}}));
  Step step{.spawns = births, .create = true};
  plain->prepare({&step, 1}, records);
  plain->make_newborns();
  std::uint64_t updates = 0;
  for (std::uint64_t frame = 1;; ++frame, step = {}) {
    plain->play({&step, 1}, records.data());
    const std::uint64_t live = plain->size(0) + plain->children(0);
    if (live == 0) return;
    const double seconds = static_cast<double>(frame) * dt;
    const auto story = [&] {
      return counted(births, "particle") + " that were offered " + human_time(lifespan) +
             " of life were " + with_commas(live) + " after " + human_time(seconds) +
             " of game time";
    };
    if (live > births * most_descendants)
      throw CaseEnded{Status::out_of_memory,
                      "multiplies without bound: " + story() + ". Limit what on_death emits"};
    updates += live;
    if (updates > most_updates ||
        seconds > std::max(least_patience_seconds, most_lifespans * lifespan))
      throw CaseEnded{Status::timeout,
                      "never dies out: " + story() +
                          ". update must come to return false, and on_death to emit nothing"};
  }
}

}  // namespace particlebench::bench
