#pragma once

#include <optional>

#include "particlebench/bench/simulation.hpp"
#include "particlebench/containers/allocator_list.hpp"

namespace particlebench::bench {

// Constructs an AllocatorList whose pool takes a block size and an alignment.
struct WithNodeSize {
  template <class C>
  void operator()(std::optional<C>& slot, const Sizing& /*sizing*/) const {
    using Node = ListNodeLayout<typename C::value_type>;
    slot.emplace(sizeof(Node), alignof(Node));
  }
};

}  // namespace particlebench::bench
