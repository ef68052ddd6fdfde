// A frame of a user's model in one of our containers, as code that compiles after the model.
#pragma once

#include <string>
#include <vector>

#include "catalog/lookup.hpp"

namespace particlebench::bench {

// Empty for a built-in model, or for a container with no declaration.
std::vector<std::string> code_for_model(const CatalogEntry& container,
                                        const std::string& declaration, const ModelEntry& model);

}  // namespace particlebench::bench
