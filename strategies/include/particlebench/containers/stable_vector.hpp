// A std::vector that closes its gaps during the update, as std::erase_if would.
// Costs: every particle behind the first death is copied, each frame.
// Keeps: order.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include "particlebench/containers/swap_vector.hpp"

namespace particlebench {

template <class P>
struct StableVector : detail::FilteredVector<P, true> {
  using StableVector::FilteredVector::FilteredVector;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
