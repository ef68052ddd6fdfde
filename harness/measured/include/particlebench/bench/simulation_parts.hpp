// The pieces of a Simulation that depend on its model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "particlebench/bench/simulation_base.hpp"
#include "particlebench/detail/fields/words.hpp"

namespace particlebench::bench {

// Named types, so that containers with the same storage share the code that visits it.
template <class Rules>
struct Touch {
  void operator()(const auto& particle) const { *seen |= Rules::touch(particle); }
  std::uint32_t* seen;
};

template <class Rules>
struct AddHash {
  void operator()(const auto& particle) const { *sum += Rules::hash(particle); }
  std::uint64_t* sum;
};

template <class Rules>
void touch_particles(const auto& container) {
  std::uint32_t seen = 0;
  container.for_each(Touch<Rules>{&seen});
  observe(seen);
}

// Calls use(whether to draw, the kernel), with both known to the compiler.
template <class Rules>
void with_pass(const SimulationSetup& setup, bool render, auto use) {
  if constexpr (Rules::draws) {
    if (render) return use(std::true_type{}, Rules::kernel(setup));
  }
  use(std::false_type{}, Rules::kernel(setup));
}

// What the containers of one model share.
template <class Rules>
class ModelSimulation : public SimulationBase {
 public:
  PARTICLEBENCH_NOINLINE explicit ModelSimulation(const SimulationSetup& setup)
      : SimulationBase(setup, Rules::vertex_kind()), rules_(setup) {}
  // NOLINTNEXTLINE(modernize-use-equals-default): a defaulted one is copied into every container
  PARTICLEBENCH_NOINLINE ~ModelSimulation() override {}

  void prepare(std::span<const Step> steps, std::span<const Particle> spawns) override {
    rules_.prepare(steps, spawns, setup_.dt);
  }
  void make_newborns() override { rules_.make_newborns(); }

 protected:
  Rules rules_;
};

// Children wait here for the next frame. Containers take their turns in the same order each frame,
// so one queue serves them all.
template <class P>
class Nursery {
 public:
  explicit Nursery(const SimulationSetup& setup) : waiting_(setup.containers()) {
    queue_.reserve(4 * setup.most_held);  // so that no container is charged for its growth
  }

  std::size_t waiting(std::size_t container) const { return waiting_[container]; }

  void add(std::size_t container, const P& child) {
    std::memcpy(queue_.emplace_back().bytes(), static_cast<const void*>(&child), sizeof(P));
    ++waiting_[container];
  }

  void release(std::size_t container, auto spawn) {
    for (; waiting_[container] != 0; --waiting_[container]) spawn(queue_[next_++].value);
    if (2 * next_ < queue_.size()) return;
    const std::size_t left = queue_.size() - next_;
    if (left != 0) std::memmove(queue_[0].bytes(), queue_[next_].bytes(), left * sizeof(P));
    queue_.resize(left);
    next_ = 0;
  }

 private:
  std::vector<detail::Blank<P>> queue_;
  std::size_t next_ = 0;
  std::vector<std::size_t> waiting_;
};

struct NoNursery {
  explicit NoNursery(const SimulationSetup& /*setup*/) {}
  static std::size_t waiting(std::size_t /*container*/) { return 0; }
};

template <class Rules, class P>
using NurseryFor = std::conditional_t<Rules::has_children, Nursery<P>, NoNursery>;

}  // namespace particlebench::bench
