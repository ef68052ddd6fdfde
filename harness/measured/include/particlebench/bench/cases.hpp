// Turns a strategy and a model into a case that the driver can play.
#pragma once

#include <string_view>

#include "particlebench/bench/allocator_driver.hpp"
#include "particlebench/bench/pool_simulation.hpp"
#include "particlebench/bench/references.hpp"
#include "particlebench/bench/registry.hpp"
#include "particlebench/bench/update_only.hpp"
#include "particlebench/containers/allocator_list.hpp"

namespace particlebench::bench {

// For static-array. A model's particle may have no age, and then the first one found goes.
inline constexpr auto time_left = []<class P>([[maybe_unused]] const P& particle) {
  if constexpr (is_basic_particle<P>) {
    return particle.lifespan - particle.age;
  } else {
    return 0;
  }
};

// The driver knows a built-in container only by the catalog's words.
template <class C>
constexpr bool has_traits(std::string_view keeps, std::string_view when_full) {
  const auto says = [&](const char* word) { return keeps.find(word) != std::string_view::npos; };
  if constexpr (Container<C> || PoolOfEmitters<C>) {
    constexpr Traits traits = C::traits;
    return traits.keeps_order == says("order") && traits.stable_addresses == says("address") &&
           traits.handles == says("handle") && traits.keeps_grouping == says("grouping") &&
           (traits.when_full == WhenFull::reject) == (when_full == "rejects") &&
           (traits.when_full == WhenFull::evict) == (when_full == "evicts");
  }
  return true;
}

// The result is a plain pointer, since a unique_ptr of each type would take long to compile.
template <class C, class Rules, class Maker>
Simulation* new_simulation(const SimulationSetup& setup) {
  if constexpr (PoolContainer<C> || PoolOfEmitters<C>) {
    return new PoolSimulation<C, Rules>(setup);
  } else if constexpr (std::is_same_v<C, UpdateOnly>) {
    return new UpdateOnlySimulation<Rules>(setup);
  } else {
    return new ContainerSimulation<C, Rules>(setup, Maker::template construct<C>);
  }
}

// particlebench/cases/NAME.hpp, which CMake writes from the catalog, defines one of these.
template <detail::FieldName Name>
struct ContainerNamed;
template <detail::FieldName Name>
struct AllocatorNamed;

template <class Rules, detail::FieldName Name>
void add_case(const char* model) {
  using Strategy = ContainerNamed<Name>;
  using C = typename Strategy::template Type<typename Rules::Particle, typename Rules::EmitterRef>;
  static_assert(has_traits<C>(Strategy::keeps, Strategy::when_full));
  if constexpr (!(PoolContainer<C> && Rules::has_emitters))
    register_case(model, Name.text, new_simulation<C, Rules, Strategy>);
}

// A case is the code for one strategy and one built-in model, or for an allocator and no model.
template <detail::FieldName Model, detail::FieldName Strategy>
bool add_case() {
  if constexpr (Model.text[0] == 0) {
    register_case(Strategy.text, AllocatorNamed<Strategy>::make);
  } else {
    add_case<typename RulesNamed<Model>::type, Strategy>(Model.text);
  }
  return true;
}

}  // namespace particlebench::bench

#define PARTICLEBENCH_JOIN_(a, b) a##b
#define PARTICLEBENCH_FLAG_(line) \
  [[maybe_unused]] static const bool PARTICLEBENCH_JOIN_(particlebench_registered_, line)

#define PARTICLEBENCH_CASE(MODEL, STRATEGY) \
  PARTICLEBENCH_FLAG_(__LINE__) = ::particlebench::bench::add_case<MODEL, STRATEGY>();
