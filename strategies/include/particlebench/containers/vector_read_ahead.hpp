// Ordinary vectors, one for each emitter, that ask for their memory before their turn. It needs no
// change to a kernel. Call read_ahead on any array of your own in the same way:
//
//   if (i + 2 < emitters.size()) pb::read_ahead(emitters[i + 2].sparks);
//
// Costs: a few instructions for each particle of a small emitter, even when the caches are warm.
// Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>

#include "particlebench/containers/swap_vector.hpp"

namespace particlebench {

// Only its start, since the hardware follows a long array by itself.
PARTICLEBENCH_INLINE void read_ahead(const auto& array) {
  const std::size_t bytes = static_cast<std::size_t>(std::size(array)) * sizeof(*std::data(array));
  for (std::size_t at = 0; at < std::min(bytes, detail::memory_page_bytes); at += 64)
    detail::prefetch<true>(std::data(array), at);
}

template <class P>
class VectorReadAhead : public SwapVector<P> {
 public:
  using SwapVector<P>::SwapVector;

  void read_ahead() const { particlebench::read_ahead(this->particles()); }
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
