// Plays frames on a pool. Many containers share one, so a step only spawns, and the frame's last
// step updates them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "particlebench/bench/container_simulation.hpp"

namespace particlebench::bench {

// It tells its emitters apart, so one serves every effect. Any other pool is for one effect.
template <class C>
concept PoolOfEmitters = requires(C& pool, Instance instance) { pool.set_paused(instance, true); };

template <class C, class Rules>
class PoolSimulation final : public ModelSimulation<Rules> {
  using P = typename C::value_type;
  using Vertex = typename Rules::Vertex;
  using typename ModelSimulation<Rules>::Part;
  using ModelSimulation<Rules>::rules_;
  using ModelSimulation<Rules>::setup_;
  using ModelSimulation<Rules>::vertices_;

 public:
  PARTICLEBENCH_COLD explicit PoolSimulation(const SimulationSetup& setup)
      : ModelSimulation<Rules>(setup),
        pools_(PoolOfEmitters<C> ? 1 : setup.emitters.size()),
        instances_(setup.containers()),
        container_of_(setup.containers()),
        waiting_(Rules::has_children ? setup.containers() : 0) {
    if constexpr (PoolOfEmitters<C>) lend_jobs(pools_.front(), setup.sizing(0));
    // So that the pool is not charged for their growth.
    ending_.reserve(setup.containers());
    if constexpr (Rules::has_children) children_.reserve(4 * setup.most_held);
  }
  // NOLINTNEXTLINE(modernize-use-equals-default): a defaulted one is compiled twice
  PARTICLEBENCH_COLD PARTICLEBENCH_NOINLINE ~PoolSimulation() override {}

  void play(std::span<const Step> steps, const Particle* spawns) override {
    advance(steps, spawns, setup_.render);
  }

  void play_births(std::span<const Step> steps, const Particle* spawns) override {
    play_steps(steps, spawns, false);
  }

  std::size_t size(std::size_t container) const override {
    return pools_[pool_of(container)].size(instances_[container]);
  }

  std::size_t children(std::size_t container) const override {
    return Rules::has_children ? waiting_[container] : 0;
  }

  std::size_t container_bytes() const override {
    return sizeof(Instance) +
           (sizeof(C) * pools_.size() + instances_.size() - 1) / instances_.size();
  }

  PARTICLEBENCH_COLD std::uint64_t state() const override {
    std::vector<std::uint64_t> sums(instances_.size());
    for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
      pools_[pool].for_each([&](const P& particle, Instance instance) {
        sums[container_of_[place_of(pool, instance)]] += Rules::hash(particle);
      });
    }
    std::uint64_t state = 0;
    for (const std::uint64_t sum : sums) state = fold(state, sum);
    return state;
  }

  PARTICLEBENCH_COLD void touch() const override {
    for (const C& pool : pools_) touch_particles<Rules>(pool);
  }

 private:
  struct Child {
    detail::Blank<P> particle;
    std::uint32_t container;
  };

  // A template, since only a pool's own header defines Jobs.
  template <class Pool, class Size>
  static void lend_jobs(Pool& pool, const Size& sizing) {
    pool.set_jobs(jobs_for(sizing));
  }

  // A game knows an instance's pool with no division.
  std::size_t pool_of(std::size_t container) const {
    return PoolOfEmitters<C> || pools_.size() == 1 ? 0 : container % pools_.size();
  }

  std::size_t place_of(std::size_t pool, Instance instance) const {
    return instance.slot * pools_.size() + pool;
  }

  Part drawn_in(const Step& /*step*/) const override {
    return {0, PoolOfEmitters<C> ? instances_.size() : 0};
  }

  Part vertices_of([[maybe_unused]] std::size_t container) const override {
    if constexpr (PoolOfEmitters<C>) {
      const auto [first, count] = pools_.front().drawn(instances_[container]);
      return {first, count};
    } else {
      return {};
    }
  }

  void advance(std::span<const Step> steps, const Particle* spawns, bool /*render*/) override {
    play_steps(steps, spawns, true);
  }

  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void play_steps(std::span<const Step> steps,
                                                               const Particle* spawns, bool whole) {
    for (const Step& step : steps) {
      if (step.create) [[unlikely]] {
        create(step.container);
      }
      C& pool = pools_[pool_of(step.container)];
      for (const Particle& record : std::span(spawns, step.spawns))
        pool.spawn(instances_[step.container], rules_.newborn(record));
      spawns += step.spawns;
      if (!whole) continue;
      if constexpr (PoolOfEmitters<C>) describe_emitter(pool, step);
      if (step.destroy) [[unlikely]] {
        end_soon(step.container);
      }
      if (step.ends_frame) end_frame(step);
    }
  }

  void describe_emitter(C& pool, const Step& step) {
    const Instance instance = instances_[step.container];
    if constexpr (Rules::has_emitters) {
      if (pool.contains(instance)) pool.emitter(instance) = rules_.emitter_in(step);
    }
    if (!setup_.steps_differ) return;
    pool.set_paused(instance, step.paused);
    pool.set_hidden(instance, step.hidden);
  }

  PARTICLEBENCH_NOINLINE void end_frame(const Step& last) {
    if constexpr (Rules::has_children) {
      for (const Child& child : children_) {
        pools_[pool_of(child.container)].spawn(instances_[child.container], child.particle.value);
        waiting_[child.container] = 0;
      }
      children_.clear();
    }
    with_pass<Rules>(setup_, setup_.render,
                     [&](auto draws, auto kernel) { update_pools<draws>(kernel); });
    if (setup_.sort) this->sort_latest(last);
    for (const std::uint32_t container : ending_) destroy_if_finished(container);
    ending_.clear();
  }

  template <bool Render>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void update_pools(auto lone_kernel) {
    const auto kernel = Rules::kernel_for_any_emitter(lone_kernel);
    vertices_.begin_run(setup_.most_held);
    for (std::size_t index = 0; index < pools_.size(); ++index) {
      C& pool = pools_[index];
      if constexpr (Render) {
        vertices_.template extend_run<Vertex>(pool.size(), [&](auto vertices) {
          return pool.update_and_draw(kernel, Rules::draw_for_any_emitter(), vertices,
                                      on_death(index));
        });
      } else {
        pool.update(kernel, on_death(index));
      }
      compiler_barrier(&pool);
    }
  }

  auto on_death([[maybe_unused]] std::size_t pool) {
    if constexpr (Rules::has_children) {
      return [this, pool](const P& dead, Instance instance) {
        const std::uint32_t container = container_of_[place_of(pool, instance)];
        typename Rules::EmitterRef emitter{};
        if constexpr (Rules::has_emitters) emitter = pools_[pool].emitter(instance);
        Rules::on_death(dead, emitter, [&](const P& particle) {
          Child& child = children_.emplace_back();
          std::memcpy(child.particle.bytes(), static_cast<const void*>(&particle), sizeof(P));
          child.container = container;
          ++waiting_[container];
        });
      };
    } else {
      return detail::IgnoreDeaths{};
    }
  }

  // An effect that starts again while its last particles are alive keeps its instance.
  PARTICLEBENCH_NOINLINE void create(std::uint32_t container) {
    if (instances_[container] != Instance{}) return;
    const std::size_t pool = pool_of(container);
    instances_[container] = pools_[pool].create();
    container_of_[place_of(pool, instances_[container])] = container;
  }

  PARTICLEBENCH_NOINLINE void end_soon(std::uint32_t container) { ending_.push_back(container); }

  void destroy_if_finished(std::uint32_t container) {
    C& pool = pools_[pool_of(container)];
    if (pool.finished(instances_[container]) && children(container) == 0)
      pool.kill(std::exchange(instances_[container], {}));
  }

  std::vector<C> pools_;
  std::vector<Instance> instances_;          // one for each container
  std::vector<std::uint32_t> container_of_;  // by place_of
  std::vector<std::uint32_t> ending_;        // in this frame
  std::vector<Child> children_;
  std::vector<std::size_t> waiting_;  // each container's share of those
};

}  // namespace particlebench::bench
