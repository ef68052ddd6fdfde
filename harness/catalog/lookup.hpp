// What can be measured: the entries of catalog.json, and then those of the user's files.
#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/cell.hpp"
#include "particlebench/bench/registry.hpp"

namespace particlebench::bench {

// The mallocs that NAME@MALLOC preloads.
struct MallocInfo {
  std::string_view name;
  std::string_view libraries;  // the first that loads is used, since two would fight
  std::string_view link;
  std::string_view package;
};

inline constexpr auto mallocs = std::to_array<MallocInfo>({
    {"mimalloc", "libmimalloc.so.2:libmimalloc.so.3", "-lmimalloc", "libmimalloc-dev"},
    {"jemalloc", "libjemalloc.so.2", "-ljemalloc", "libjemalloc-dev"},
    {"tcmalloc", "libtcmalloc_minimal.so.4", "-ltcmalloc_minimal", "libgoogle-perftools-dev"},
});

constexpr const MallocInfo* find_malloc(std::string_view name) {
  for (const MallocInfo& info : mallocs) {
    if (info.name == name) return &info;
  }
  return nullptr;
}

inline constexpr std::string_view users_family = "yours";
// What every container's work is checked against.
inline constexpr std::string_view plain_reference = "reference";
// The reference whose distance from a container is what memory management costs.
inline constexpr std::string_view fastest_pass = "update-only";
// A game's own loop, which its model holds.
inline constexpr std::string_view current_code = "current";
// A rival that is written anew for each model, so there is no header to recommend.
inline constexpr std::string_view by_hand = "soa-by-hand";

// The keys of catalog.json. It also has measured_header, measured_type and measured_arguments, for
// where the measured code differs from a game's.
struct CatalogEntry {
  std::string name;
  std::string family;
  std::string summary;
  std::string header;       // where a game gets it
  std::string type;         // a container's, in the library's namespace
  std::string arguments;    // for its constructor
  std::string declaration;  // an allocator's
  std::string link;         // the linker's flag for a library that it needs
  std::string package;      // that it needs, if this build lacks it
  std::string parameter;    // what the N of NAME:N means, if it takes one
  std::string keeps;        // "order address grouping", for example
  std::string when_full = "grows";
  std::string models;  // the only ones that it runs, if not all

  std::string step;  // of a port, if it takes one

  // To adopt it: 0 for the standard library or the user's own, 1 for a header, and more for SIMD,
  // another layout, a pool or threads. Among equals, the catalog's order decides.
  std::uint64_t effort = 1;

  bool threaded = false;  // a container that uses --threads; an allocator that is thread-safe
  bool uses_packs = false;
  bool in_place = false;    // a game calls in_place.hpp on a vector of its own
  bool asks_order = false;  // a game passes keep_order
  bool reads_ahead = false;
  bool pooled = false;  // one container holds many emitters' particles
  bool ignores_alignment = false;
  bool only_when_named = false;
  bool one_size = false;   // an allocator that serves a single block size
  bool searches = false;   // an allocator whose calls take time in proportion to its blocks
  bool per_frame = false;  // an allocator that frees only by being reset
  bool fits_classes = false;
  std::uint64_t first_blocks = 0;   // that it reserves before its first allocation
  std::uint64_t largest_block = 0;  // 0 for any

  bool is_reference() const { return family == "reference"; }  // and so never ranked
  bool is_malloc() const { return family == "malloc"; }
  bool keeps_grouping() const { return keeps.find("grouping") != std::string::npos; }
};

struct ModelEntry {
  std::string name;
  std::string summary;
  std::uint64_t particle_bytes = 0;  // 0 where --size sets it
  bool has_emitters = false;
  bool draws = true;
  bool sorts = true;
  bool overaligned = false;
  bool has_current = false;
  bool has_children = false;
  bool pure = false;
  bool simd = true;
  bool one_array = false;
  std::string users_type;  // empty for a built-in one
};

struct PortStep {
  std::string name;
  std::string words;
};

const std::vector<PortStep>& port_steps();

const std::vector<CatalogEntry>& catalog_for(Command command);
const CatalogEntry* find_strategy(Command command, std::string_view name);

const std::vector<ModelEntry>& models();
const ModelEntry* find_model(std::string_view name);

bool has_user_models();
bool has_user_files();

// What ratios divide by, unless the user says otherwise.
constexpr std::string_view usual_baseline(Command command) {
  return command == Command::run ? "swap-vector" : "malloc";
}

// Whether a game could ship it, and it keeps those traits.
bool can_serve(const CatalogEntry& entry, const std::vector<std::string>& needs);

// The code that a strategy needs in a cell: "basic:36:euler/ring", "sprite/ring" or "/size-class".
std::string case_name(const Cell& cell, std::string_view strategy);

struct CaseParts {
  std::string model;  // empty for an allocator
  std::string strategy;
  bool users_model;
  bool users_strategy;

  bool is_users() const { return users_model || users_strategy; }
};
CaseParts parts_of_case(const std::string& name);

// Both are null if the container cannot hold the model's particle.
struct Makers {
  MakeSimulation simulation = nullptr;
  MakeDriver driver = nullptr;
};
// This program must hold the case.
Makers makers_for(const std::string& name_of_case);
std::set<std::string> held_cases();

// What the user's files in this program have registered, and the way for another program to learn
// it, before it looks anything up.
std::string users_registrations();
void adopt_registrations(const std::string& text);

}  // namespace particlebench::bench
