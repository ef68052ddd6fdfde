// Plays frames on any Container. Every strategy but the pools is timed through this one loop.
#pragma once

#include <cstddef>
#include <new>
#include <optional>

#include "particlebench/bench/basic_rules.hpp"
#include "particlebench/bench/simulation_parts.hpp"
#include "particlebench/container_base.hpp"

namespace particlebench::bench {

// A user's container may have no draw of its own.
template <Container C>
std::size_t draw_any(const C& container, auto draw_one, auto&& vertices) {
  if constexpr (requires { container.draw(draw_one, vertices) + 0U; }) {
    return container.draw(draw_one, vertices);
  } else {
    return detail::draw_each(container, draw_one, vertices);
  }
}

template <Container C, class Rules>
class ContainerSimulation final : public ModelSimulation<Rules> {
  using P = typename C::value_type;
  using Vertex = typename Rules::Vertex;
  using Slot = std::optional<C>;
  using ModelSimulation<Rules>::losses_;
  using ModelSimulation<Rules>::rules_;
  using ModelSimulation<Rules>::setup_;
  using ModelSimulation<Rules>::vertices_;

 public:
  using Construct = void (*)(Slot&, const Sizing&);

  ContainerSimulation(const SimulationSetup& setup, Construct construct)
      : ModelSimulation<Rules>(setup),
        construct_(construct),
        slots_(setup.containers(), sizeof(Slot), alignof(Slot)),
        nursery_(setup) {
    for (std::size_t i = 0; i < slots_.size(); ++i) ::new (&slot(i)) Slot;
  }

  // A vector of slots would compile each container's destructor several times over.
  PARTICLEBENCH_COLD PARTICLEBENCH_NOINLINE ~ContainerSimulation() override {
    for (std::size_t i = 0; i < slots_.size(); ++i) destroy(i);
  }

  void play_births(std::span<const Step> steps, const Particle* spawns) override {
    for (const Step& step : steps) {
      if (step.create) create(step.container);
      if (step.spawns != 0 && slot(step.container)) spawn(*slot(step.container), step, spawns);
      spawns += step.spawns;
    }
  }

  std::size_t size(std::size_t container) const override {
    return slot(container) ? slot(container)->size() : 0;
  }

  std::size_t children(std::size_t container) const override { return nursery_.waiting(container); }
  std::size_t container_bytes() const override { return sizeof(C); }

  PARTICLEBENCH_COLD std::uint64_t state() const override {
    std::uint64_t state = 0;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      std::uint64_t sum = 0;
      if (slot(i)) slot(i)->for_each(AddHash<Rules>{&sum});
      state = fold(state, sum);
    }
    return state;
  }

  PARTICLEBENCH_COLD void touch() const override {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (slot(i)) touch_particles<Rules>(*slot(i));
    }
  }

 private:
  PARTICLEBENCH_INLINE Slot& slot(std::size_t container) const {
    return slots_.template as<Slot>()[container];
  }

  // As read_ahead.hpp advises.
  PARTICLEBENCH_INLINE void read_ahead_of([[maybe_unused]] const Step& step) const {
    if constexpr (requires(const C& container) { container.read_ahead(); }) {
      if (const std::size_t later = step.container + 2; later < slots_.size() && slot(later))
        slot(later)->read_ahead();
    }
  }

  void advance(std::span<const Step> steps, const Particle* spawns, bool render) override {
    with_pass<Rules>(setup_, render,
                     [&](auto draws, auto kernel) { play_with<draws>(kernel, steps, spawns); });
  }

  PARTICLEBENCH_FLATTEN void rest(const Step& step) override {
    read_ahead_of(step);
    if (!slot(step.container)) return;
    C& container = *slot(step.container);
    if (children(step.container) != 0) spawn(container, step, nullptr);
    if constexpr (Rules::draws) {
      if (!setup_.render || step.hidden) return;
      vertices_.template fill<Vertex>(container.size(), [&](auto vertices) {
        return bench::draw_any(container, rules_.draw_for(step), vertices);
      });
    }
  }

  // One file holds dozens of containers, and must not use up the compiler's inlining budget and
  // leave some of them with calls that a game would not have. So the kernels are always inlined,
  // the build lifts the budget, and the measured functions are flattened too.
  template <bool Render>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void play_with(auto kernel,
                                                              std::span<const Step> steps,
                                                              const Particle* spawns) {
    Slot* const slots = slots_.template as<Slot>();
    for (const Step& step : steps) {
      if (step.create) [[unlikely]] {
        create(step.container);
      }
      read_ahead_of(step);
      if (Rules::may_outlive && !slots[step.container]) continue;
      C& container = *slots[step.container];
      if (step.spawns != 0 || children(step.container) != 0) spawn(container, step, spawns);
      spawns += step.spawns;
      update<Render>(container, rules_.kernel_for(step, kernel), step);
      if (step.destroy) [[unlikely]] {
        if (!Rules::may_outlive || container.size() + children(step.container) == 0)
          destroy(step.container);
      }
      compiler_barrier(&container);
    }
  }

  auto on_death([[maybe_unused]] const Step& step) {
    if constexpr (Rules::has_children) {
      return [this, &step](const P& dead) {
        Rules::on_death(dead, rules_.emitter_in(step),
                        [&](const P& child) { nursery_.add(step.container, child); });
      };
    } else {
      return detail::IgnoreDeaths{};
    }
  }

  template <bool Render>
  void update(C& container, auto kernel, [[maybe_unused]] const Step& step) {
    if constexpr (Render) {
      vertices_.template fill<Vertex>(container.size(), [&](auto vertices) {
        return update_and_draw(container, kernel, rules_.draw_for(step), vertices, on_death(step));
      });
    } else if constexpr (Rules::has_children) {
      particlebench::update(container, kernel, on_death(step));
    } else {
      container.update(kernel);
    }
  }

  // An effect that starts again while its last particles are alive keeps its container.
  PARTICLEBENCH_NOINLINE void create(std::size_t container) {
    if (!slot(container)) construct_(slot(container), setup_.sizing(container));
  }

  PARTICLEBENCH_NOINLINE void destroy(std::size_t container) { slot(container).reset(); }

  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void spawn(C& container, const Step& step,
                                                          const Particle* records) {
    [[maybe_unused]] const std::size_t before = container.size();
    const std::size_t count = step.spawns + children(step.container);
    std::size_t accepted = 0;
    const auto offer = [&](const P& particle) { accepted += container.spawn(particle) ? 1 : 0; };
    if constexpr (Rules::has_children) nursery_.release(step.container, offer);
    for (const Particle& record : std::span(records, step.spawns)) offer(rules_.newborn(record));
    if (accepted != count) losses_.dropped += count - accepted;
    if constexpr (C::traits.when_full == WhenFull::evict) {
      losses_.evicted += before + accepted - container.size();
    }
  }

  Construct construct_;
  RawArray slots_;
  NurseryFor<Rules, P> nursery_;
};

}  // namespace particlebench::bench
