// A user's model, as the rules that a ContainerSimulation plays by.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "particlebench/bench/model_calls.hpp"
#include "particlebench/bench/value_hash.hpp"
#include "particlebench/sort.hpp"

namespace particlebench::bench {

template <class M>
struct VertexOf : std::type_identity<BasicVertex> {};
template <ModelDraws M>
struct VertexOf<M> : std::type_identity<typename M::Vertex> {};

template <class M>
class ModelRules {
  using P = typename M::Particle;
  using Calls = ModelCalls<M>;
  using Emitter = typename Calls::Emitter;
  struct Emit {
    void operator()(const P& /*child*/) const {}
  };

 public:
  using Particle = P;
  using Vertex = typename VertexOf<M>::type;
  using EmitterRef = typename Calls::EmitterRef;
  static constexpr bool draws = ModelDraws<M>;
  static constexpr bool has_children =
      requires(const P& dead, EmitterRef emitter) { Calls::on_death(dead, emitter, Emit{}); };
  static constexpr bool has_emitters = NamesEmitter<M>;
  static constexpr bool may_outlive = true;

  struct Kernel {
    static constexpr detail::Policy policy = policy_of_model<M>;
    PARTICLEBENCH_INLINE auto operator()(auto& p) const
        -> decltype(Calls::update(p, EmitterRef{}, 1.0F)) {
      return Calls::update(p, emitter, dt);
    }
    float dt;
    EmitterRef emitter{};
  };

  struct Draw {
    static constexpr detail::Policy policy = policy_of_model<M>;
    PARTICLEBENCH_INLINE auto operator()(const auto& p, auto& vertex) const
        -> decltype(Calls::draw(p, EmitterRef{}, vertex)) {
      return Calls::draw(p, emitter, vertex);
    }
    EmitterRef emitter{};
  };

  // For a pool, which passes each emitter in.
  struct PoolKernel {
    static constexpr detail::Policy policy = policy_of_model<M>;
    PARTICLEBENCH_INLINE auto operator()(auto& p, EmitterRef emitter) const {
      return Calls::update(p, emitter, dt);
    }
    float dt;
  };

  struct PoolDraw {
    static constexpr detail::Policy policy = policy_of_model<M>;
    PARTICLEBENCH_INLINE void operator()(const auto& p, EmitterRef emitter, auto& vertex) const {
      Calls::draw(p, emitter, vertex);
    }
  };

  explicit ModelRules([[maybe_unused]] const SimulationSetup& setup) {
    if constexpr (has_emitters) {
      for (std::size_t container = 0; container < setup.containers(); ++container) {
        Birth birth(0, fold(setup.seed, container));
        emitters_.push_back(M::emitter(birth));
      }
    }
  }

  static VertexKind vertex_kind() {
    VertexKind kind{sizeof(Vertex), alignof(Vertex),
                    [](const void* vertex) { return hash(*static_cast<const Vertex*>(vertex)); }};
    kind.layout = layout_of<Vertex>;
    if constexpr (ModelSorts<M>) {
      kind.depth = [](const void* vertex) { return Depth{}(*static_cast<const Vertex*>(vertex)); };
      kind.sort = [](Sorter& sorter, const void* vertices, std::size_t count, void* sorted) {
        sorter.sort(std::span(static_cast<const Vertex*>(vertices), count), Depth{},
                    std::span(static_cast<Vertex*>(sorted), count));
      };
    }
    return kind;
  }

  static Kernel kernel(const SimulationSetup& setup) { return {setup.dt}; }

  PARTICLEBENCH_INLINE EmitterRef emitter_in(const Step& step) const {
    return emitter_among(in_steps_, step.index);
  }
  PARTICLEBENCH_INLINE Kernel kernel_for(const Step& step, Kernel kernel) const {
    return {kernel.dt, emitter_in(step)};
  }
  PARTICLEBENCH_INLINE Draw draw_for(const Step& step) const { return {emitter_in(step)}; }

  static auto kernel_for_any_emitter(Kernel kernel) {
    return std::conditional_t<has_emitters, PoolKernel, Kernel>{kernel.dt};
  }
  static auto draw_for_any_emitter() { return std::conditional_t<has_emitters, PoolDraw, Draw>{}; }

  static void on_death(const P& dead, EmitterRef emitter, auto emit) {
    Calls::on_death(dead, emitter, emit);
  }

  // Many frames are timed at once and moving is not timed, so each step gets a copy of its emitter.
  void prepare(std::span<const Step> steps, std::span<const SpawnRecord> records, float dt) {
    first_record_ = records.data();
    in_steps_.clear();
    births_.clear();
    for (const Step& step : steps) {
      if constexpr (has_emitters) {
        if constexpr (requires { M::move(emitters_[0], dt); }) {
          if (!step.paused) M::move(emitters_[step.container], dt);
        }
        in_steps_.push_back(emitters_[step.container]);
      }
      for (const SpawnRecord& record : records.subspan(births_.size(), step.spawns))
        births_.push_back({Birth(record.lifespan, hash_particle(record)), step.index});
    }
    newborns_.clear();
    newborns_.reserve(births_.size());
  }

  void make_newborns() {
    for (auto& [birth, step] : births_)
      newborns_.push_back(born(birth, emitter_among(in_steps_, step)));
  }

  const P& newborn(const SpawnRecord& record) const {
    return newborns_[static_cast<std::size_t>(&record - first_record_)];
  }

  P resting(std::size_t container, std::size_t index) const {
    return born(Birth(5, mix(index)), emitter_among(emitters_, container));
  }

  template <class T>
  PARTICLEBENCH_NOINLINE static std::uint64_t hash(const T& particle_or_vertex) {
    static const ValueHash<T> hash_value;
    return hash_value(particle_or_vertex);
  }

  // A byte of each word, since the harness cannot tell which fields the kernel reads.
  static std::uint32_t touch(const P& p) {
    std::uint32_t seen = 0;
    for (std::size_t at = 0; at < sizeof(P); at += 4)
      seen |= reinterpret_cast<const unsigned char*>(&p)[at];
    return seen;
  }

 private:
  struct Depth {
    float operator()(const Vertex& vertex) const { return static_cast<float>(M::depth(vertex)); }
  };

  struct Expected {
    Birth birth;
    std::uint32_t step;
  };

  PARTICLEBENCH_INLINE static EmitterRef emitter_among(
      [[maybe_unused]] const std::vector<Emitter>& emitters, [[maybe_unused]] std::size_t index) {
    if constexpr (has_emitters) {
      return &emitters[index];
    } else {
      return {};
    }
  }

  PARTICLEBENCH_NOINLINE static P born(Birth birth, EmitterRef emitter) {
    return Calls::spawn(birth, emitter);
  }

  std::vector<Emitter> emitters_;  // one for each container
  std::vector<Emitter> in_steps_;
  const SpawnRecord* first_record_ = nullptr;
  std::vector<Expected> births_;
  std::vector<P> newborns_;
};

}  // namespace particlebench::bench
