#pragma once

#include <string_view>
#include <vector>

#include "particlebench/bench/catalog.hpp"
#include "plan/cell.hpp"

namespace particlebench::bench {

// The built-in strategies of a command, and then the user's.
const std::vector<CatalogEntry>& catalog_for(Command command);

const CatalogEntry* find_strategy(Command command, std::string_view name);

// "order address", for example.
std::string kept_traits(const Traits& traits);

}  // namespace particlebench::bench
