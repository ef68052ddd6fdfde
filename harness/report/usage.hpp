// What a game writes to use a strategy.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "catalog/lookup.hpp"
#include "core/cell.hpp"

namespace particlebench::bench {

// Empty for one whose header says it better than a line could.
std::string declaration_of(const CatalogEntry& info, std::uint64_t parameter,
                           std::span<const std::uint16_t> tuned_classes);

// A whole frame in a container, for a user's model or else for a small example. None if the
// declaration is empty.
std::vector<std::string> frame_code(const CatalogEntry& info, const std::string& declaration,
                                    const ModelEntry* model);

std::string link_for(const CatalogEntry& info, const std::string& malloc);

}  // namespace particlebench::bench
