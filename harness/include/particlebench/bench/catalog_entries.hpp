// The strategies and models that a build of the program knows.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "particlebench/bench/simulation.hpp"
#include "particlebench/concepts.hpp"

namespace particlebench::bench {

class AllocatorDriver;
struct AllocatorSetup;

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
  bool pooled = false;     // one container holds many emitters' particles
  bool per_frame = false;  // an allocator that frees only by being reset
  bool fits_classes = false;

  // A line that makes one. A container's follows from its name, unless it takes arguments.
  std::string_view declaration;
  std::string_view link;  // the linker's flag for a library that it needs
};

// The caller owns the result.
using MakeSimulation = Simulation* (*)(const SimulationSetup&);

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
// SIMD with no change of layout, and so the easiest gain for a game to take.
inline constexpr std::string_view simd_vector = "vector-simd";
// A rival that is written anew for each model, so there is no header to recommend.
inline constexpr std::string_view by_hand = "soa-by-hand";

struct ModelEntry {
  std::string_view name;
  std::string_view summary;
  std::size_t particle_bytes = 0;  // 0 where --size sets it
  bool draws = false;
  bool sorts = false;
  bool has_emitters = false;
  std::string_view simd_advice;             // empty if its kernel and draw take packs
  MakeSimulation make_reference = nullptr;  // what every container's work is checked against
  std::vector<std::pair<std::string_view, MakeSimulation>> containers;

  void add(std::string_view container, MakeSimulation make);
};

struct Catalog {
  std::vector<ModelEntry> models;
  std::vector<CatalogEntry> containers;
  std::vector<CatalogEntry> allocators;

  ModelEntry& add(ModelEntry model);
  void add(const CatalogEntry& container);
};

// What users' own files have registered before main.
Catalog& user_catalog();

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
