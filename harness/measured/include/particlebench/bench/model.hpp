// Measures every container on your own particle, with one line at global scope:
//
//   PARTICLEBENCH_MODEL(SparkModel, "spark");
//
// docs/models.md says what a model has.
#pragma once

#include <concepts>
#include <type_traits>

#include "particlebench/bench/model_rules.hpp"
#include "particlebench/bench/own_loop.hpp"
#include "particlebench/bench/register.hpp"
#include "particlebench/detail/lanes/pass.hpp"

namespace particlebench::bench {

template <class M>
concept HasOneArray = requires { requires M::one_array; };

// One assertion for each requirement, so that the error names what is missing.
template <class M>
constexpr bool check_model() {
  if constexpr (!requires { typename M::Particle; }) {
    static_assert(sizeof(M) == 0, "a model needs: using Particle = YourStruct;");
    return false;
  } else {
    using P = typename M::Particle;
    constexpr bool plain = std::is_trivially_copyable_v<P>;
    static_assert(plain,
                  "a model's Particle must be trivially copyable. Make its members' copy "
                  "constructors `= default`");
    using Calls = ModelCalls<M>;
    constexpr bool apart = NamesEmitter<M>;
    constexpr bool spawns = requires(Birth& birth, EmitterRefOf<M> emitter) {
      { Calls::spawn(birth, emitter) } -> std::same_as<P>;
    };
    static_assert(spawns || apart,
                  "a model needs: static Particle spawn(particlebench::bench::Birth& birth)");
    static_assert(spawns || !apart,
                  "a model needs: static Particle spawn(Birth& birth, const Emitter& emitter)");
    constexpr bool updates = requires(P& p, EmitterRefOf<M> emitter) {
      { Calls::update(p, emitter, 1.0F) } -> std::convertible_to<bool>;
    };
    static_assert(updates,
                  "a model needs: static auto update(auto& p, float dt), which returns whether p "
                  "lives. With an Emitter: update(auto& p, const Emitter& emitter, float dt), and "
                  "spawn takes it too");
    constexpr bool makes_emitters = !apart || requires(Birth& birth) {
      { M::emitter(birth) } -> std::same_as<typename Calls::Emitter>;
    };
    static_assert(makes_emitters, "a model needs: static Emitter emitter(Birth& birth)");
    constexpr bool moves_if_meant = !apart || !requires { &M::move; } ||
                                    requires(typename Calls::Emitter& own) { M::move(own, 1.0F); };
    static_assert(moves_if_meant, "move must be: static void move(Emitter& emitter, float dt)");
    constexpr bool draws_if_meant =
        ModelDraws<M> || !(requires { typename M::Vertex; } || requires { &M::draw; });
    static_assert(draws_if_meant,
                  "a model that draws needs both: using Vertex = YourVertex; and static void "
                  "draw(const auto& p, auto& vertex). With an Emitter: draw(p, emitter, vertex)");
    constexpr bool sorts_if_meant = ModelSorts<M> || !NamesEmitter<M> || !requires { &M::depth; };
    static_assert(sorts_if_meant, "depth must be: static float depth(const Vertex& vertex)");
    constexpr bool hears_if_meant =
        ModelRules<M>::has_children ||
        !(
            requires { &M::on_death; } ||
            requires(const P& dead) { M::on_death(dead, [](const P&) {}); });
    static_assert(hears_if_meant,
                  "on_death must be: static void on_death(const Particle& dead, auto emit). With "
                  "an Emitter: on_death(dead, emitter, emit)");
    static_assert(!(HasOneArray<M> && apart),
                  "with one_array, a kernel has no Emitter. Keep what it needs in the particle");
    return plain && spawns && updates && makes_emitters && moves_if_meant && draws_if_meant &&
           sorts_if_meant && hears_if_meant;
  }
}

// The arguments that come first are the emitter, if the model has one.
template <class M, class... Emitter>
constexpr bool check_current() {
  using Current = typename M::Current;
  constexpr bool constructible = std::is_default_constructible_v<Current>;
  static_assert(constructible, "Current needs a constructor that takes nothing");
  constexpr bool spawns =
      requires(Current& current, const typename M::Particle& p) { current.spawn(p); };
  static_assert(spawns, "Current needs: void spawn(const Particle& newborn)");
  constexpr bool updates =
      requires(Current& current, const Emitter&... emitter) { current.update(emitter..., 1.0F); };
  static_assert(updates,
                "Current needs: void update(float dt). With an Emitter: update(const Emitter& "
                "emitter, float dt)");
  constexpr bool counts = requires(const Current& current) { current.size() + 0U; };
  static_assert(counts, "Current needs: std::size_t size() const");
  constexpr bool draws =
      !ModelDraws<M> || requires(Current& current, const Emitter&... emitter,
                                 std::span<typename VertexOf<M>::type> vertices) {
        current.draw(emitter..., vertices) + 0U;
      };
  static_assert(draws,
                "Current needs: std::size_t draw(std::span<Vertex> vertices). With an "
                "Emitter, that comes first");
  return constructible && spawns && updates && counts && draws;
}

template <class M>
constexpr bool has_current() {
  if constexpr (!requires { typename M::Current; }) {
    return false;
  } else if constexpr (NamesEmitter<M>) {
    return check_current<M, typename M::Emitter>();
  } else {
    return check_current<M>();
  }
}

template <class M>
inline const char* registered_name = "";

template <class M>
bool register_model(const char* name, const char* type, const char* summary) {
  if constexpr (check_model<M>()) {
    using P = typename M::Particle;
    using Rules = ModelRules<M>;
    using Writer = detail::VertexWriter<typename Rules::Vertex, typename Rules::Draw>;
    detail::InPacksOrPlain::require<
        P, typename Rules::Kernel, std::conditional_t<Rules::draws, Writer, detail::DrawNothing>>();
    register_user_model({name, type, summary, sizeof(P), alignof(P), Rules::draws, ModelSorts<M>,
                         Rules::has_emitters, has_current<M>(), Rules::has_children,
                         policy_of_model<M> == detail::Policy::pure,
                         policy_of_model<M> == detail::Policy::simd, HasOneArray<M>});
    registered_name<M> = name;
    [&]<detail::FieldName... Container>(Names<Container...>) {
      (add_case<Rules, Container>(name), ...);
    }(Names<PARTICLEBENCH_ASKED_CONTAINERS>{});
    if constexpr (has_current<M>())
      register_case(name, "current",
                    new_simulation<OwnLoop<typename M::Current, P>, Rules, UserContainer>);
  }
  return true;
}

template <class M, template <class...> class C>
bool register_pair(const char* container) {
  register_case(registered_name<M>, container,
                new_simulation<C<typename M::Particle>, ModelRules<M>, UserContainer>);
  return true;
}

}  // namespace particlebench::bench

#define PARTICLEBENCH_MODEL(TYPE, NAME) \
  PARTICLEBENCH_FLAG_(__LINE__) =       \
      ::particlebench::bench::register_model<TYPE>(NAME, #TYPE, "Yours, in " __FILE__)

// After PARTICLEBENCH_MODEL: also runs it in the container that is registered as NAME.
#define PARTICLEBENCH_MODEL_IN(TYPE, CONTAINER, NAME) \
  PARTICLEBENCH_FLAG_(__LINE__) = ::particlebench::bench::register_pair<TYPE, CONTAINER>(NAME)
