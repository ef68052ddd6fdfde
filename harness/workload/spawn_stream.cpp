#include "workload/spawn_stream.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "particlebench/bench/kernels.hpp"

namespace particlebench::bench {
namespace {

// Sums of dt land a hair short of round numbers.
constexpr double tolerance = 1e-7;

// Each emitter has a spell once in a cycle of about 24 frames, so that a short run with few
// emitters has the stated share too. An irrational spacing spreads their spells evenly.
struct Spells {
  bool covers(std::uint64_t seed, std::size_t container, std::uint64_t frame, double share) const {
    if (share == 0) return false;
    const double phase = static_cast<double>(mix(seed) >> 40) * 0x1p-24 / spacing +
                         static_cast<double>(container) * spacing +
                         static_cast<double>(frame) / cycle_frames;
    return phase - std::floor(phase) < share;
  }

  double spacing;
  double cycle_frames;
};

constexpr Spells pauses{0.6180339887, 24.3};
constexpr Spells hidings{0.4142135624, 22.9};

Particle as_fixed(const Particle& p) {
  const auto scaled = [](double value, double scale) {
    return static_cast<std::int32_t>(value * scale);
  };
  return std::bit_cast<Particle>(FixedParticle{.x = scaled(p.x, 65536),
                                               .y = scaled(p.y, 65536),
                                               .z = scaled(p.z, 65536),
                                               .vx = scaled(p.vx, 256),
                                               .vy = scaled(p.vy, 256),
                                               .vz = scaled(p.vz, 256),
                                               .age = 0,
                                               .lifespan = scaled(p.lifespan, 1e6),
                                               .colour = p.colour});
}

// Six fields from two draws: the stream is made again in every worker, so its speed matters.
Particle random_particle(Random& random, double lifespan) {
  const std::uint64_t first = random.next();
  const std::uint64_t second = random.next();
  const auto zero_to_ten = [](std::uint64_t bits) {
    return static_cast<float>(bits & 0xffff) * (10.0F / 65536);
  };
  return {.x = zero_to_ten(first) - 5,
          .y = zero_to_ten(first >> 16),
          .z = zero_to_ten(first >> 32) - 5,
          .vx = zero_to_ten(first >> 48) - 5,
          .vy = zero_to_ten(second),
          .vz = zero_to_ten(second >> 16) - 5,
          .age = 0,
          .lifespan = static_cast<float>(lifespan),
          .colour = static_cast<std::uint32_t>(second >> 32)};
}

}  // namespace

SpawnStream::SpawnStream(const Cell& cell)
    : cell_(&cell), random_(cell.seed), states_(cell.emitters()), first_frames_(cell.instances) {
  // Instances start at different times, as a game's effects do.
  const double period = cell.workload.period_seconds() / cell.dt;
  for (std::size_t i = 1; i < first_frames_.size(); ++i) {
    first_frames_[i] = static_cast<std::uint64_t>(random_.unit() * period);
  }
  for (const Emitter& emitter : cell.workload.emitters)
    longest_lives_.push_back(emitter.life.longest());
}

void SpawnStream::generate(std::uint64_t frames, FrameScript& script) {
  script.steps.clear();
  script.spawns.clear();
  script.frame_starts.assign(1, {});
  for (const std::uint64_t end = frame_ + frames; frame_ != end; ++frame_) {
    for (std::size_t instance = 0; instance < first_frames_.size(); ++instance) {
      if (frame_ >= first_frames_[instance]) play_instance(instance, script);
    }
    if (cell_->one_array) {
      const FrameScript::Position start = script.frame_starts.back();
      script.steps.resize(start.step);
      script.steps.push_back(
          {.spawns = static_cast<std::uint32_t>(script.spawns.size() - start.spawn),
           .create = frame_ == 0,
           .index = static_cast<std::uint32_t>(start.step)});
    }
    if (!script.steps.empty()) script.steps.back().ends_frame = true;
    script.frame_starts.push_back({script.steps.size(), script.spawns.size()});
  }
}

void SpawnStream::play_instance(std::size_t instance, FrameScript& script) {
  const std::vector<Emitter>& emitters = cell_->workload.emitters;
  const std::span states = std::span(states_).subspan(instance * emitters.size(), emitters.size());
  // An effect that has played out is triggered again.
  const bool spent = std::all_of(states.begin(), states.end(), [](const EmitterState& state) {
    return state.phase == Phase::done;
  });
  for (std::size_t i = 0; i < emitters.size(); ++i) {
    if (spent) begin_cycle(emitters[i], states[i]);
    play_emitter(instance * emitters.size() + i, script);
  }
}

void SpawnStream::begin_cycle(const Emitter& emitter, EmitterState& state) {
  state.phase = Phase::waiting;
  state.clock = -draw(emitter.delay);
  state.duration = draw(emitter.duration);
  state.rate = draw(emitter.rate);
  state.cycle_life = draw(emitter.life);
  state.next_burst = 0;
}

void SpawnStream::play_emitter(std::size_t container, FrameScript& script) {
  const Emitter& emitter = cell_->workload.emitters[container % longest_lives_.size()];
  EmitterState& state = states_[container];
  Step step{.container = static_cast<std::uint32_t>(container),
            .paused = pauses.covers(cell_->seed, container, frame_, cell_->paused),
            .hidden = hidings.covers(cell_->seed, container, frame_, cell_->hidden),
            .index = static_cast<std::uint32_t>(script.steps.size())};
  if (step.paused) {
    if (!cell_->is_basic() || state.has_container) script.steps.push_back(step);
    return;
  }

  if (state.phase == Phase::waiting && state.clock > -tolerance) {
    state.phase = Phase::emitting;
    step.create = !std::exchange(state.has_container, true);
  }
  if (state.phase == Phase::emitting) {
    const double progress = state.duration > 0 ? state.clock / state.duration : 0;
    const bool last_frame =
        !emitter.endless && state.clock + cell_->dt > state.duration - tolerance;
    step.spawns = static_cast<std::uint32_t>(count_spawns(emitter, state, progress, last_frame));
    for (std::uint32_t i = 0; i < step.spawns; ++i) spawn(emitter, state, progress, script);
    if (last_frame) state.phase = Phase::draining;
  }
  state.clock += cell_->dt;
  if (state.phase == Phase::draining && emitter.loop) begin_cycle(emitter, state);
  step.destroy = state.phase == Phase::draining && state.frame >= state.last_death;
  ++state.frame;

  const bool spent = step.destroy;
  if (!cell_->is_basic()) {
    // Only the simulation knows when a model's particles are gone, so it gets a step each frame.
    step.destroy = state.phase != Phase::emitting && emitter.one_shot();
    script.steps.push_back(step);
  } else if (state.has_container) {
    script.steps.push_back(step);
  }
  if (spent) {
    state.phase = Phase::done;
    state.has_container = false;
  }
}

std::uint64_t SpawnStream::count_spawns(const Emitter& emitter, EmitterState& state,
                                        double progress, bool last_frame) {
  state.owed += state.rate * curve_at(emitter.rate_curve, progress) * cell_->dt;
  double wanted = std::floor(state.owed + tolerance);
  state.owed -= wanted;
  const double due = last_frame ? state.duration + tolerance : state.clock + cell_->dt - tolerance;
  for (; state.next_burst < emitter.bursts.size() && emitter.bursts[state.next_burst].time < due;
       ++state.next_burst) {
    wanted += std::round(draw(emitter.bursts[state.next_burst].count));
  }

  while (!state.deaths.empty() && state.deaths.top() < state.frame) state.deaths.pop();
  const std::uint64_t live = state.deaths.size();
  const std::uint64_t count = std::max(static_cast<std::uint64_t>(std::min(wanted, 4e9)),
                                       emitter.min_live - std::min(emitter.min_live, live));
  return emitter.cap != 0 ? std::min(count, emitter.cap - live) : count;
}

void SpawnStream::spawn(const Emitter& emitter, EmitterState& state, double progress,
                        FrameScript& script) {
  const double drawn = emitter.life.per_cycle ? state.cycle_life : draw(emitter.life);
  const double longest =
      longest_lives_[static_cast<std::size_t>(&emitter - cell_->workload.emitters.data())];
  Particle record = random_particle(
      random_, std::clamp(drawn * curve_at(emitter.life.curve, progress), 0.0, longest));
  if (cell_->kernel == KernelKind::fixed) record = as_fixed(record);
  script.spawns.push_back(record);

  const bool counts_live = emitter.cap != 0 || emitter.min_live != 0;
  if (!counts_live && !emitter.one_shot()) return;
  const std::uint64_t death = state.frame + updates_until_death(record) - 1;
  state.last_death = std::max(state.last_death, death);
  if (counts_live) state.deaths.push(death);
}

double SpawnStream::draw(const Lifespan& life) {
  return life.exponential ? random_.exponential(life.range.mean()) : draw(life.range);
}

std::uint64_t SpawnStream::updates_until_death(const Particle& record) {
  const auto dt = static_cast<float>(cell_->dt);
  if (cell_->kernel == KernelKind::fixed) {
    const std::int64_t step = FixedKernel(dt).dt_microseconds;
    return static_cast<std::uint64_t>(std::max<std::int64_t>(
        1, (std::bit_cast<FixedParticle>(record).lifespan + step - 1) / step));
  }
  while (ages_.empty() || ages_.back() < record.lifespan)
    ages_.push_back((ages_.empty() ? 0 : ages_.back()) + dt);
  return 1 + static_cast<std::uint64_t>(
                 std::lower_bound(ages_.begin(), ages_.end(), record.lifespan) - ages_.begin());
}

}  // namespace particlebench::bench
