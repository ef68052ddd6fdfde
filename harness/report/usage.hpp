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

inline constexpr const char* read_ahead_advice =
    "// Before each emitter's update, call read_ahead() on the one after next.";

std::string update_call(std::string_view strategy, bool draws = false);

// The includes, the lines that define Particle, and the declaration with what it needs.
std::vector<std::string> lines_up_to(const CatalogEntry& info, const std::string& declaration,
                                     const std::vector<std::string>& types);

// A few lines that compile, around a container's declaration. None if that is empty.
std::vector<std::string> starter_code(const CatalogEntry& info, const std::string& declaration);

std::string link_for(const CatalogEntry& info, const std::string& malloc);

}  // namespace particlebench::bench
