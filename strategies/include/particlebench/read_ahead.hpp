// Asks for an emitter's memory before its turn, which pays when the caches are cold:
//
//   if (i + 2 < emitters.size()) pb::read_ahead(emitters[i + 2].sparks);
//
// Two emitters' work is about as long as memory takes to answer.
// Costs: a few instructions for each particle of a small emitter, even when the caches are warm.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <iterator>

#include "particlebench/detail/base/compiler.hpp"

namespace particlebench {

// Takes any contiguous array, or a container of ours that has a read_ahead member.
PARTICLEBENCH_INLINE void read_ahead(const auto& particles) {
  if constexpr (requires { particles.read_ahead(); }) {
    particles.read_ahead();
  } else {
    detail::read_start(std::data(particles), static_cast<std::size_t>(std::size(particles)) *
                                                 sizeof(*std::data(particles)));
  }
}

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
