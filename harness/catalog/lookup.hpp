#pragma once

#include <string_view>
#include <vector>

#include "core/cell.hpp"
#include "particlebench/bench/catalog.hpp"

namespace particlebench::bench {

// The built-in strategies of a command, and then the user's.
const std::vector<CatalogEntry>& catalog_for(Command command);

const CatalogEntry* find_strategy(Command command, std::string_view name);

// What ratios divide by, unless the user says otherwise.
constexpr std::string_view usual_baseline(Command command) {
  return command == Command::run ? "swap-vector" : "malloc";
}

// The reference whose distance from a container is what memory management costs.
inline constexpr std::string_view fastest_pass = "update-only";

// "order address", for example.
std::string kept_traits(const Traits& traits);

}  // namespace particlebench::bench
