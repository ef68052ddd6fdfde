// SwapVector for a game that calls pb::read_ahead on each emitter before its turn.
// Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include "particlebench/containers/swap_vector.hpp"
#include "particlebench/read_ahead.hpp"

namespace particlebench {

template <class P>
class VectorReadAhead : public SwapVector<P> {
 public:
  using SwapVector<P>::SwapVector;

  void read_ahead() const { particlebench::read_ahead(this->particles()); }
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
