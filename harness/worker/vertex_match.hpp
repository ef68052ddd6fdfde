// Pairs up two sets of vertices that may differ in order, and a little in their values.
#pragma once

#include <cstddef>
#include <string>

#include "particlebench/bench/simulation.hpp"

namespace particlebench::bench {

struct Unmatched {
  std::size_t count = 0;  // among the expected
  std::string first;      // how the first of them differs from the nearest that was found
};

// A float may be off by a thousandth of the largest that its field has among the expected. Any
// other word may be off by 1, or by 2 in each of its bytes, as a colour that is rounded otherwise
// is.
Unmatched match_vertices(const Vertices& expected, const Vertices& found);

}  // namespace particlebench::bench
