// Plays frames on any Container. Every strategy is timed through this one loop.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "particlebench/bench/checksum.hpp"
#include "particlebench/bench/simulation_parts.hpp"
#include "particlebench/concepts.hpp"

namespace particlebench::bench {

// Construct is a stateless function object: construct(std::optional<C>&, const Sizing&).
template <Container C, class Construct>
class ContainerSimulation final : public Simulation {
  using P = typename C::value_type;

 public:
  explicit ContainerSimulation(const SimulationSetup& setup)
      : setup_(setup), slots_(setup.containers()), vertices_(setup.vertices) {}

  void play(std::span<const Step> steps, const Particle* spawns) override {
    with_kernel<P>(setup_, [&](auto kernel) { play_with(kernel, steps, spawns); });
  }

  std::size_t size(std::size_t container) const override {
    const std::optional<C>& slot = slots_[container];
    return slot ? slot->size() : 0;
  }

  std::size_t container_bytes() const override { return sizeof(C); }
  Losses losses() const override { return losses_; }

  [[gnu::cold]] std::uint64_t state() const override {
    std::uint64_t state = 0;
    for (const std::optional<C>& slot : slots_) {
      std::uint64_t sum = 0;
      if (slot) slot->for_each([&sum](const P& particle) { sum += hash_particle(particle); });
      state = fold(state, sum);
    }
    return state;
  }

  [[gnu::cold]] void touch() const override {
    for (const std::optional<C>& slot : slots_) {
      if (slot) touch_particles(*slot);
    }
  }

 private:
  // The measured functions are flattened. One file holds dozens of containers, and would otherwise
  // use up GCC's inlining budget and leave some of them with calls that a game would not have.
  [[gnu::noinline, gnu::flatten]] void play_with(auto kernel, std::span<const Step> steps,
                                                 const Particle* spawns) {
    std::optional<C>* const slots = slots_.data();
    for (const Step& step : steps) {
      if (step.create) [[unlikely]] {
        create(step.container);
      }
      C& container = *slots[step.container];
      if (step.spawns != 0) spawn(container, spawns, step.spawns);
      spawns += step.spawns;
      container.update(kernel);
      if (step.render || step.destroy) [[unlikely]] {
        finish(step);
      }
      compiler_barrier(&container);
    }
  }

  [[gnu::noinline]] void create(std::size_t container) {
    Construct{}(slots_[container], setup_.sizing(container));
  }

  [[gnu::noinline]] void finish(const Step& step) {
    if (step.render) vertices_.fill_from(*slots_[step.container]);
    if (step.destroy) slots_[step.container].reset();
  }

  [[gnu::noinline, gnu::flatten]] void spawn(C& container, const Particle* records,
                                             std::size_t count) {
    [[maybe_unused]] const std::size_t before = container.size();
    std::size_t accepted = 0;
    for (const Particle& record : std::span(records, count)) {
      if constexpr (std::is_same_v<P, Particle>) {
        accepted += container.spawn(record) ? 1 : 0;
      } else {
        accepted += container.spawn(make_particle<P>(record)) ? 1 : 0;
      }
    }
    if (accepted != count) losses_.dropped += count - accepted;
    if constexpr (C::traits.when_full == WhenFull::evict) {
      losses_.evicted += before + accepted - container.size();
    }
  }

  SimulationSetup setup_;
  std::vector<std::optional<C>> slots_;
  Losses losses_;
  VertexBuffer vertices_;
};

// The particle sizes in this build. Fewer of them compile faster.
#ifndef PARTICLEBENCH_SIZES
#define PARTICLEBENCH_SIZES 36, 64, 128, 256, 1024
#endif

// Calls make(std::type_identity<P>) for the setup's particle type. Null if it is not built.
template <std::size_t... Sizes>
std::unique_ptr<Simulation> for_particle_type(const SimulationSetup& setup, auto make) {
  if (setup.kernel == KernelKind::fixed) return make(std::type_identity<FixedParticle>{});
  std::unique_ptr<Simulation> simulation;
  const auto try_size = [&]<class P>(std::type_identity<P> type) {
    if (sizeof(P) == setup.particle_bytes) simulation = make(type);
  };
  (try_size(std::type_identity<BasicParticle<Sizes>>{}), ...);
  return simulation;
}

}  // namespace particlebench::bench
