// Calls a user's model in the same way whether or not it names an Emitter.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "particlebench/bench/basic_rules.hpp"
#include "particlebench/detail/lanes/pass.hpp"

namespace particlebench::bench {

// What the workload says about one new particle. Its random numbers are the same in every worker.
class Birth {
 public:
  Birth(float offered_seconds, std::uint64_t seed) : lifespan(offered_seconds), state_(seed) {}

  std::uint32_t bits() {
    return static_cast<std::uint32_t>(mix(state_ += 0x9e3779b97f4a7c15) >> 32);
  }

  float uniform(float low = 0, float high = 1) {
    return low + (high - low) * (static_cast<float>(bits() >> 8) * 0x1p-24F);
  }

  float lifespan;  // in seconds; the particle may die earlier or later

 private:
  std::uint64_t state_;
};

template <class M>
concept NamesEmitter = requires { typename M::Emitter; };

template <class M>
struct ModelCalls {
  using Emitter = Unused;
  using EmitterRef = Unused;

  template <class Model = M>
  PARTICLEBENCH_INLINE static auto spawn(Birth& birth, Unused /*emitter*/)
      -> decltype(Model::spawn(birth)) {
    return M::spawn(birth);
  }

  template <class Model = M>
  PARTICLEBENCH_INLINE static auto update(auto& p, Unused /*emitter*/, float dt)
      -> decltype(Model::update(p, dt)) {
    return M::update(p, dt);
  }

  template <class Model = M>
  PARTICLEBENCH_INLINE static auto draw(const auto& p, Unused /*emitter*/, auto& vertex)
      -> decltype(void(Model::draw(p, vertex))) {
    M::draw(p, vertex);
  }

  template <class Model = M>
  static auto on_death(const auto& dead, Unused /*emitter*/, auto emit)
      -> decltype(void(Model::on_death(dead, emit))) {
    M::on_death(dead, emit);
  }
};

template <NamesEmitter M>
struct ModelCalls<M> {
  using Emitter = typename M::Emitter;
  using EmitterRef = const Emitter*;

  template <class Model = M>
  PARTICLEBENCH_INLINE static auto spawn(Birth& birth, EmitterRef emitter)
      -> decltype(Model::spawn(birth, *emitter)) {
    return M::spawn(birth, *emitter);
  }

  template <class Model = M>
  PARTICLEBENCH_INLINE static auto update(auto& p, EmitterRef emitter, float dt)
      -> decltype(Model::update(p, *emitter, dt)) {
    return M::update(p, *emitter, dt);
  }

  template <class Model = M>
  PARTICLEBENCH_INLINE static auto draw(const auto& p, EmitterRef emitter, auto& vertex)
      -> decltype(void(Model::draw(p, *emitter, vertex))) {
    M::draw(p, *emitter, vertex);
  }

  template <class Model = M>
  static auto on_death(const auto& dead, EmitterRef emitter, auto emit)
      -> decltype(void(Model::on_death(dead, *emitter, emit))) {
    M::on_death(dead, *emitter, emit);
  }
};

// The same calls with the model's function inlined, which Clang would leave as a call if it is
// large. That would leave a dead copy in the way of the proof of purity, so a rehearsal goes
// without.
template <class M>
struct InlinedCalls {
  template <class P>
  PARTICLEBENCH_INLINE static auto update(P& p, auto emitter, float dt) {
    if constexpr (requires { typename P::UnderstudyOf; }) {
      return ModelCalls<M>::update(p, emitter, dt);
    } else {
      return flat_update(p, emitter, dt);
    }
  }

  template <class P>
  PARTICLEBENCH_INLINE static void draw(const P& p, auto emitter, auto& vertex) {
    if constexpr (requires { typename P::UnderstudyOf; }) {
      ModelCalls<M>::draw(p, emitter, vertex);
    } else {
      flat_draw(p, emitter, vertex);
    }
  }

 private:
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE static auto flat_update(auto& p,
                                                                     [[maybe_unused]] auto emitter,
                                                                     float dt) {
    if constexpr (NamesEmitter<M>) {
      return M::update(p, *emitter, dt);
    } else {
      return M::update(p, dt);
    }
  }

  PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE static void flat_draw(const auto& p,
                                                                   [[maybe_unused]] auto emitter,
                                                                   auto& vertex) {
    if constexpr (NamesEmitter<M>) {
      M::draw(p, *emitter, vertex);
    } else {
      M::draw(p, vertex);
    }
  }
};

// `static constexpr bool pure = true;` is a model's pb::pure, for its update and its draw.
template <class M>
concept PromisesPurity = requires { requires M::pure; };

template <class M>
using EmitterRefOf = typename ModelCalls<M>::EmitterRef;

template <class M>
concept ModelDraws =
    requires(const typename M::Particle& p, EmitterRefOf<M> emitter, typename M::Vertex& vertex) {
      ModelCalls<M>::draw(p, emitter, vertex);
    };

template <class M>
concept ModelSorts = ModelDraws<M> && requires(const typename M::Vertex& vertex) {
  { M::depth(vertex) } -> std::convertible_to<float>;
};

// The checks are in this order so that a function is compiled for packs only if it is meant for
// them.
template <class M, class P = typename M::Particle>
concept UpdatesPacks =
    detail::Listed<P> && requires(detail::ParticlePack<P>& pack, EmitterRefOf<M> emitter) {
      { ModelCalls<M>::update(pack, emitter, 1.0F) } -> detail::AnyPack;
    };

template <class M, class P = typename M::Particle>
concept DrawsPacks = UpdatesPacks<M> && ModelDraws<M> && detail::Listed<typename M::Vertex> &&
                     requires(const detail::ParticlePack<P>& pack, EmitterRefOf<M> emitter,
                              detail::StructPack<typename M::Vertex>& vertices) {
                       ModelCalls<M>::draw(pack, emitter, vertices);
                     };

}  // namespace particlebench::bench
