#pragma once

#include "particlebench/detail/storage.hpp"

namespace particlebench::detail {

// Updates [first, last), fills each hole with the last particle, and returns the new end. The
// particle that moves in has not been updated yet, so the loop stays on its slot.
template <class P>
P* update_and_swap_remove(P* first, P* last, auto kernel) {
  while (first != last) {
    if (kernel(*first)) [[likely]] {
      ++first;
    } else {
      overwrite(*first, static_cast<P&&>(*--last));
    }
  }
  return last;
}

}  // namespace particlebench::detail
