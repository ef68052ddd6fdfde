#pragma once

#include "core/cell.hpp"

namespace particlebench::bench {

// Plays a few of the model's particles to their end. Throws CaseEnded if there is none.
void try_model(const Cell& cell);

}  // namespace particlebench::bench
