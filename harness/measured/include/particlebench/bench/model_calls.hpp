// Calls a user's model in the same way whether or not it names an Emitter.
#pragma once

#include <concepts>
#include <cstdint>

#include "particlebench/bench/basic_rules.hpp"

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

// Named is the model's Emitter, if it has one.
template <class M, class EmitterType, class Ref, class... Named>
struct CallsWith {
  using Emitter = EmitterType;
  using EmitterRef = Ref;

  template <class Model = M>
  PARTICLEBENCH_INLINE static auto spawn(Birth& birth, [[maybe_unused]] Ref emitter)
      -> decltype(Model::spawn(birth, *static_cast<const Named*>(emitter)...)) {
    return M::spawn(birth, *static_cast<const Named*>(emitter)...);
  }

  template <class Model = M>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE static auto update(auto& p,
                                                                [[maybe_unused]] Ref emitter,
                                                                float dt)
      -> decltype(Model::update(p, *static_cast<const Named*>(emitter)..., dt)) {
    return M::update(p, *static_cast<const Named*>(emitter)..., dt);
  }

  template <class Model = M>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE static auto draw(const auto& p,
                                                              [[maybe_unused]] Ref emitter,
                                                              auto& vertex)
      -> decltype(Model::draw(p, *static_cast<const Named*>(emitter)..., vertex)) {
    return M::draw(p, *static_cast<const Named*>(emitter)..., vertex);
  }

  template <class Model = M>
  static auto on_death(const auto& dead, [[maybe_unused]] Ref emitter, auto emit)
      -> decltype(void(Model::on_death(dead, *static_cast<const Named*>(emitter)..., emit))) {
    M::on_death(dead, *static_cast<const Named*>(emitter)..., emit);
  }
};

template <class M>
struct ModelCalls : CallsWith<M, Unused, Unused> {};
template <NamesEmitter M>
struct ModelCalls<M>
    : CallsWith<M, typename M::Emitter, const typename M::Emitter*, typename M::Emitter> {};

// `static constexpr bool simd = true;` is a model's pb::simd, for its update and its draw, and
// likewise `pure`.
template <class M>
inline constexpr detail::Policy policy_of_model =
    requires { requires M::simd; }   ? detail::Policy::simd
    : requires { requires M::pure; } ? detail::Policy::pure
                                     : detail::Policy::plain;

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

}  // namespace particlebench::bench
