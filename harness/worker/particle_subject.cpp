#include <algorithm>
#include <chrono>
#include <optional>

#include "catalog/lookup.hpp"
#include "particlebench/bench/checksum.hpp"
#include "worker/footprint.hpp"
#include "worker/subject.hpp"
#include "worker/thread_team.hpp"
#include "workload/disturbance.hpp"
#include "workload/spawn_stream.hpp"

namespace particlebench::bench {
namespace {

constexpr std::uint64_t checkpoints = 16;

std::vector<Sizing> sizings_for(const Job& job, Threads& team) {
  std::vector<Sizing> sizings(job.cell.kinds_of_container(), {.parameter = job.strategy.parameter,
                                                              .threads = job.cell.threads,
                                                              .team = &team,
                                                              .containers = job.cell.containers()});
  for (std::size_t i = 0; i < job.demand.capacity.size(); ++i) {
    sizings[i].capacity = job.demand.capacity[i];
    sizings[i].mean_live = job.demand.mean_live[i];
  }
  return sizings;
}

std::size_t threads_lent_to(const Job& job) {
  const CatalogEntry* const entry = find_strategy(Command::run, job.strategy.name);
  const bool lent = entry != nullptr && entry->threaded && entry->family != users_family;
  return lent ? job.cell.threads : 1;
}

class ParticleSubject final : public Subject {
 public:
  explicit ParticleSubject(const Job& job)
      : cell_(&job.cell),
        threads_(threads_lent_to(job), job.cpus),
        sizings_(sizings_for(job, threads_)),
        stream_(job.cell),
        tallies_(sizings_.size()),
        settled_from_(static_cast<std::uint64_t>(
            std::max(static_cast<double>(job.cell.warmup),
                     job.cell.workload.settling_seconds() / job.cell.dt))) {
    if (cell_->aged_heap && !job.proves()) heap_.emplace(cell_->seed, job.demand.peak_held);
    if (cell_->displaced_bytes != 0 && !job.proves()) displacer_.emplace(cell_->displaced_bytes);

    const bool render = cell_->render && job.pass != Pass::split_undrawn;
    const SimulationSetup setup{.dt = static_cast<float>(cell_->dt),
                                .render = render,
                                .sort = render && cell_->sort,
                                .steps_differ = cell_->steps_differ(),
                                .seed = cell_->seed,
                                .most_held = job.demand.peak_held,
                                .emitters = sizings_};
    const CatalogEntry* const entry = find_strategy(Command::run, job.strategy.name);
    const MakeSimulation make = makers_for(case_name(*cell_, job.strategy.name)).simulation;
    if (make == nullptr) throw CaseEnded{Status::skipped, "it cannot hold this model's particle"};
    simulation_.reset(make(setup));
    splits_ = job.pass == Pass::split || job.pass == Pass::split_undrawn;
    takes_spawns_ = entry == nullptr || !entry->is_reference();
  }

  void prepare(std::uint64_t frames) override {
    stream_.generate(frames, script_);
    simulation_->prepare(script_.steps, script_.spawns);
    const auto start = std::chrono::steady_clock::now();
    simulation_->make_newborns();
    const std::chrono::duration<double, std::nano> making =
        std::chrono::steady_clock::now() - start;
    if (frame_ >= cell_->warmup && !script_.spawns.empty()) report_.making_ns += making.count();
    if (!splits_) return;
    without_births_ = script_.steps;
    for (Step& step : without_births_) {
      step.spawns = 0;
      step.create = false;
    }
  }

  void play(std::size_t first, std::size_t count) override {
    const FrameScript::Position from = script_.frame_starts[first];
    const FrameScript::Position to = script_.frame_starts[first + count];
    simulation_->play({script_.steps.data() + from.step, to.step - from.step},
                      script_.spawns.data() + from.spawn);
  }

  void play_births(std::size_t frame) override {
    simulation_->play_births(steps_of(script_.steps, frame),
                             script_.spawns.data() + script_.frame_starts[frame].spawn);
  }

  void play_rest(std::size_t frame) override {
    simulation_->play(steps_of(without_births_, frame), script_.spawns.data());
  }

  void prove(std::size_t frame) override {
    const Particle* spawns = script_.spawns.data() + script_.frame_starts[frame].spawn;
    std::uint64_t held = 0;
    Drawn drawn;
    const std::span<const Step> steps = steps_of(script_.steps, frame);
    for (const Step& step : steps) {
      held += prove_step(step, spawns);
      simulation_->take_drawn(step, drawn);
      spawns += step.spawns;
    }
    // Only now, since a pool updates all of its instances at the frame's end.
    std::uint64_t live = 0;
    for (const Step& step : steps) {
      live += simulation_->size(step.container);
      report_.sizes = fold(report_.sizes, simulation_->size(step.container));
    }
    report_.drawn = fold(report_.drawn, drawn.all);
    report_.drawn_by_emitter = fold(report_.drawn_by_emitter, drawn.by_emitter);
    if (drawn.out_of_order != 0) report_.fault = "an emitter's vertices are not in depth order";
    report_.demand.peak_held = std::max(report_.demand.peak_held, held);
    report_.peak_live = std::max(report_.peak_live, live);
    report_.objects_at_end = live;
    report_.checksum = fold(report_.checksum, live);
    const std::uint64_t frames = cell_->warmup + cell_->loops;
    if ((frame_ + 1) * checkpoints / frames != frame_ * checkpoints / frames) {
      report_.checksum = fold(report_.checksum, simulation_->state());
    }
    ++frame_;
  }

  void begin_turn() override {
    threads_.wake();
    if (!displacer_) simulation_->touch();
  }

  void end_turn() override { threads_.rest(); }

  void disturb(bool measuring) override {
    if (heap_) heap_->churn();
    if (!displacer_ || !measuring) return;
    threads_.run([this](std::size_t /*thread*/) { displacer_->displace(); });
  }

  Report report() override {
    Report report = report_;
    report.final_state = simulation_->state();
    report.dropped = simulation_->losses().dropped;
    report.evicted = simulation_->losses().evicted;
    for (const Tally& tally : tallies_) {
      report.work += tally.updates;
      report.demand.capacity.push_back(tally.most_held);
      report.demand.mean_live.push_back((tally.updates + tally.steps / 2) /
                                        std::max<std::uint64_t>(tally.steps, 1));
    }
    if (takes_spawns_) {
      account_.add_to(report);
      report.container_bytes = simulation_->container_bytes() * cell_->containers();
    }
    return report;
  }

 private:
  struct Tally {
    std::uint64_t most_held = 0;
    std::uint64_t updates = 0;  // in the timed frames, as are the steps
    std::uint64_t steps = 0;
  };

  std::span<const Step> steps_of(std::span<const Step> steps, std::size_t frame) const {
    const std::size_t first = script_.frame_starts[frame].step;
    return steps.subspan(first, script_.frame_starts[frame + 1].step - first);
  }

  std::uint64_t lost() const {
    return simulation_->losses().dropped + simulation_->losses().evicted;
  }

  // Returns how many particles the container had to hold.
  std::uint64_t prove_step(const Step& step, const Particle* spawns) {
    const std::uint64_t offered =
        simulation_->size(step.container) +
        (takes_spawns_ ? step.spawns + simulation_->children(step.container) : 0);
    const std::uint64_t lost_before = lost();
    account_.charge(frame_ >= settled_from_, [&] { simulation_->play({&step, 1}, spawns); });
    const std::uint64_t held = offered - (lost() - lost_before);
    Tally& tally = tallies_[step.container % tallies_.size()];
    tally.most_held = std::max(tally.most_held, held);
    if (frame_ >= cell_->warmup && !step.paused) {
      tally.updates += held;
      ++tally.steps;
    }
    return held;
  }

  const Cell* cell_;
  ThreadTeam threads_;
  std::vector<Sizing> sizings_;
  SpawnStream stream_;
  FrameScript script_;
  std::optional<AgedHeap> heap_;
  std::optional<CacheDisplacer> displacer_;
  std::unique_ptr<Simulation> simulation_;
  bool takes_spawns_ = true;
  bool splits_ = false;
  std::vector<Step> without_births_;

  std::vector<Tally> tallies_;  // one for each emitter
  std::uint64_t frame_ = 0;
  std::uint64_t settled_from_;
  MemoryAccount account_;
  Report report_;
};

}  // namespace

std::unique_ptr<Subject> make_particle_subject(const Job& job) {
  return std::make_unique<ParticleSubject>(job);
}

}  // namespace particlebench::bench
