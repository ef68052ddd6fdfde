#pragma once

#include <algorithm>

namespace particlebench::detail {

// Updates [first, last), closes the gaps in order, and returns the new end. Each run of survivors
// moves in one copy: copying them one by one stalls on the kernel's fresh stores, and takes several
// times as long.
template <class P>
P* update_and_stable_remove(P* first, P* last, auto kernel) {
  P* kept = first;
  while (first != last) {
    P* const run = first;
    while (first != last && kernel(*first)) ++first;
    kept = kept == run ? first : std::copy(run, first, kept);
    if (first != last) ++first;
  }
  return kept;
}

}  // namespace particlebench::detail
