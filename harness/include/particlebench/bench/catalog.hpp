// The strategies that a build of the program knows.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "particlebench/bench/allocator_driver.hpp"
#include "particlebench/bench/pool_simulation.hpp"
#include "particlebench/containers/allocator_list.hpp"

namespace particlebench::bench {

inline constexpr std::string_view users_family = "yours";

enum class ParameterIs : std::uint8_t { blocks, capacity, bytes };

struct StrategyInfo {
  std::string_view name;
  std::string_view family;
  std::string_view header;  // where a game gets it
  std::string_view summary;
  std::string_view parameter;        // what the N of NAME:N means, if it takes one
  std::string_view missing_package;  // set when the build lacks what it needs

  bool reference = false;  // never ranked
  bool threaded = false;   // a container that uses --threads; an allocator that is thread-safe
  bool one_size = false;   // an allocator that serves a single block size
  bool searches = false;   // an allocator whose calls take time in proportion to its blocks
  bool is_malloc = false;  // it takes its memory from the OS, and @MALLOC replaces it
  bool only_when_named = false;
  ParameterIs parameter_is = ParameterIs::blocks;
  std::uint64_t first_blocks = 0;  // that it reserves before its first allocation
  std::size_t most_alignment = 0;  // 0 for any
  bool uses_packs = false;
  bool per_frame = false;  // an allocator that frees only by being reset
  bool fits_classes = false;

  // A line that makes one. A container's follows from its name, unless it takes arguments.
  std::string_view declaration;
  std::string_view link;  // the linker's flag for a library that it needs
};

using MakeSimulation = std::unique_ptr<Simulation> (*)(const SimulationSetup&);

// A maker returns null for a particle or block size that the strategy is not built for.
struct CatalogEntry {
  StrategyInfo info;
  Traits traits;
  MakeSimulation make_simulation = nullptr;  // for the model `basic`
  std::unique_ptr<AllocatorDriver> (*make_driver)(const AllocatorSetup&) = nullptr;
};

// The reference whose distance from a container is what memory management costs.
inline constexpr std::string_view fastest_pass = "update-only";
inline constexpr std::string_view harness_alone = "empty";

struct ModelEntry {
  std::string_view name;
  std::string_view summary;
  std::size_t particle_bytes = 0;  // 0 where --size sets it
  bool draws = false;
  std::string_view simd_advice;             // empty if its kernel and draw take packs
  MakeSimulation make_reference = nullptr;  // what every container's work is checked against
  std::map<std::string_view, MakeSimulation> containers;
};

struct Catalog {
  std::vector<ModelEntry> models;
  std::vector<CatalogEntry> containers;
  std::vector<CatalogEntry> allocators;
};

// What users' own files have registered before main.
Catalog& user_catalog();

struct ConstructByDefault {
  void operator()(auto& slot, const Sizing& /*sizing*/) const { slot.emplace(); }
};

template <template <class...> class C, class Construct = ConstructByDefault>
void add_container(Catalog& catalog, const StrategyInfo& info, Construct /*construct*/ = {}) {
  const auto make = [](const SimulationSetup& setup) {
    return for_particle_type<PARTICLEBENCH_SIZES>(setup, [&]<class P>(std::type_identity<P>) {
      return std::unique_ptr<Simulation>(new SimulationFor<C<P>, Construct>(setup));
    });
  };
  catalog.containers.push_back(
      {.info = info, .traits = C<Particle>::traits, .make_simulation = make});
}

inline void add_missing(Catalog& catalog, StrategyInfo info, std::string_view package) {
  info.missing_package = package;
  catalog.containers.push_back({.info = info});
}

template <class A>
struct ListOn {
  template <class P>
  using List = AllocatorList<P, A>;
};

template <class A, class... Arguments>
std::unique_ptr<AllocatorDriver> drive(const Arguments&... arguments) {
  return std::make_unique<DriverFor<A>>(arguments...);
}

inline void add_allocator(Catalog& catalog, const StrategyInfo& info,
                          std::unique_ptr<AllocatorDriver> (*make)(const AllocatorSetup&)) {
  catalog.allocators.push_back({.info = info, .make_driver = make});
}

namespace builtin {

template <int Number>
using Part = std::integral_constant<int, Number>;
using Parts = std::make_integer_sequence<int, 6>;

// `facts` holds the fields that are not at their defaults.
StrategyInfo outside(std::string_view family, std::string_view name, std::string_view header,
                     std::string_view summary, StrategyInfo facts = {});
// In containers/, in a header of the same name.
StrategyInfo container(std::string_view family, std::string_view name, std::string_view summary,
                       const StrategyInfo& facts = {});
// In allocators/STEM.hpp.
StrategyInfo allocator(std::string_view family, std::string_view name, std::string_view stem,
                       std::string_view summary, const StrategyInfo& facts = {});

}  // namespace builtin
}  // namespace particlebench::bench
