// What containers are judged against: for their work, for their time, and for the harness's own.
#pragma once

#include <cstddef>
#include <vector>

#include "particlebench/bench/container_simulation.hpp"

namespace particlebench::bench {

// As plain as can be, and sharing no code with a strategy. A model that gives another result
// `backwards` depends on the order of its particles.
template <class P>
struct PlainVector {
  using value_type = P;
  static constexpr Traits traits{};

  explicit PlainVector(bool goes_backwards) : backwards(goes_backwards) {}

  bool spawn(const P& particle) {
    live.push_back(particle);
    return true;
  }

  void update(auto kernel) {
    survivors.clear();
    for (std::size_t i = 0; i < live.size(); ++i) {
      P& particle = live[backwards ? live.size() - 1 - i : i];
      if (kernel(particle)) survivors.push_back(particle);
    }
    live.swap(survivors);
  }

  std::size_t size() const { return live.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live) visit(particle);
  }

  bool backwards;
  std::vector<P> live;
  std::vector<P> survivors;
};

template <class P>
struct EmptyContainer {
  using value_type = P;
  static constexpr Traits traits{};

  bool spawn(const P& /*particle*/) { return true; }
  void update(auto /*kernel*/) {}
  std::size_t size() const { return 0; }
  void for_each(auto /*visit*/) const {}
};

template <class C, class P>
concept KeepsItsParticles =
    !Container<C> && requires(C& container, const P& p) { container.add(p); };

// Each container holds its emitter's mean population from start to end.
template <class C, class Rules>
class UpdateOnlySimulation final : public ModelStage<Rules> {
  using Vertex = typename Rules::Vertex;
  using ModelStage<Rules>::rules_;
  using ModelStage<Rules>::setup_;
  using ModelStage<Rules>::vertices_;

 public:
  PARTICLEBENCH_COLD explicit UpdateOnlySimulation(const SimulationSetup& setup)
      : ModelStage<Rules>(setup), containers_(setup.containers()) {
    populate();
  }

  // A model's particles were not meant to live for ever, and might decay to denormals.
  void make_newborns() override {
    if constexpr (Rules::may_outlive) populate();
  }

  std::size_t size(std::size_t container) const override { return containers_[container].size(); }
  std::size_t container_bytes() const override { return sizeof(C); }

  PARTICLEBENCH_COLD void touch() const override {
    for (const C& container : containers_) touch_particles<Rules>(container);
  }

 private:
  void advance(std::span<const Step> steps, const Particle* /*spawns*/, bool render) override {
    with_pass<Rules>(setup_, render,
                     [&](auto draws, auto kernel) { play_with<draws>(kernel, steps); });
  }

  template <bool Render>
  PARTICLEBENCH_NOINLINE void play_with(auto any_kernel, std::span<const Step> steps) {
    for (const Step& step : steps) {
      C& container = containers_[step.container];
      const auto kernel = rules_.kernel_for(step, any_kernel);
      if constexpr (Render) {
        vertices_.template fill<Vertex>(container.size(), [&](auto vertices) {
          return container.update_and_draw(kernel, rules_.draw_for(step), vertices);
        });
      } else {
        observe(container.update(kernel));
      }
    }
  }

  void rest([[maybe_unused]] const Step& step) override {
    if constexpr (Rules::draws) {
      if (!setup_.render || step.hidden) return;
      vertices_.template fill<Vertex>(size(step.container), [&](auto vertices) {
        return containers_[step.container].draw(rules_.draw_for(step), vertices);
      });
    }
  }

  PARTICLEBENCH_NOINLINE void populate() {
    for (std::size_t i = 0; i < containers_.size(); ++i) {
      containers_[i].clear();
      for (std::size_t n = 0; n < setup_.sizing(i).mean_live; ++n)
        containers_[i].add(rules_.resting(i, n));
    }
  }

  std::vector<C> containers_;
};

// Names the simulation below.
struct BytesOnly {};

// Reads and writes each emitter's mean population, in one array, and writes its vertices. It
// computes nothing, so no container that touches all those bytes can be faster.
template <class Rules>
class BytesOnlySimulation final : public ModelStage<Rules> {
  using ModelStage<Rules>::setup_;
  static constexpr std::size_t particle_bytes = sizeof(typename Rules::Particle);
  static constexpr std::size_t line = 64;

 public:
  explicit BytesOnlySimulation(const SimulationSetup& setup)
      : ModelStage<Rules>(setup), starts_(1) {
    for (std::size_t i = 0; i < setup.containers(); ++i)
      starts_.push_back(starts_.back() + size(i) * particle_bytes);
    particles_.resize(starts_.back());
    vertices_.resize(starts_.back() / particle_bytes * sizeof(typename Rules::Vertex));
  }

  std::size_t size(std::size_t container) const override {
    return setup_.sizing(container).mean_live;
  }
  std::size_t container_bytes() const override { return 0; }
  void touch() const override { read(0, particles_.size()); }

 private:
  void advance(std::span<const Step> steps, const Particle* /*spawns*/, bool render) override {
    for (const Step& step : steps) {
      write(particles_.data(), starts_[step.container], starts_[step.container + 1]);
      draw(step, render);
    }
  }

  void rest(const Step& step) override {
    const bool shown = setup_.render && !step.hidden;
    if (shown) read(starts_[step.container], starts_[step.container + 1]);
    draw(step, shown);
  }

  void draw(const Step& step, bool shown) {
    const std::size_t bytes = shown ? (starts_[step.container + 1] - starts_[step.container]) /
                                          particle_bytes * sizeof(typename Rules::Vertex)
                                    : 0;
    if (step.container == 0 || drawn_ + bytes > vertices_.size()) drawn_ = 0;
    write(vertices_.data(), drawn_, drawn_ + bytes);
    drawn_ += bytes;
  }

  // Memory moves in lines, so one byte of each is enough.
  static void write(volatile unsigned char* bytes, std::size_t first, std::size_t last) {
    for (std::size_t at = first; at < last; at += line) {
      detail::prefetch<true>(const_cast<unsigned char*>(bytes), at + detail::memory_page_bytes);
      bytes[at] = 1;
    }
  }

  void read(std::size_t first, std::size_t last) const {
    for (std::size_t at = first; at < last; at += line) observe(particles_[at]);
  }

  std::vector<std::size_t> starts_;
  std::vector<unsigned char> particles_;
  std::vector<unsigned char> vertices_;
  std::size_t drawn_ = 0;
};

}  // namespace particlebench::bench
