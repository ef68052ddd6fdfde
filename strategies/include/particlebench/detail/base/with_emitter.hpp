// Turns a kernel or a draw that may take an emitter into one that takes only what a pass gives it.
#pragma once

#include <type_traits>

#include "particlebench/detail/base/callbacks.hpp"

namespace particlebench {

struct NoEmitter {};

namespace detail {

// std::invocable would add five lines to the trace above an error in the kernel.
template <class F, class... Arguments>
concept Callable = requires(F& function, Arguments&... arguments) { function(arguments...); };

// For a draw, P and Emitter are const, and there is a Vertex.
template <class F, class P, class Emitter, class... Vertex>
struct WithEmitter {
  static constexpr Policy policy = policy_of<F>;
  static constexpr bool takes_emitter = Callable<F, P, Emitter, Vertex...>;
  // A plain one may have state, which must last from one emitter to the next.
  using Held = std::conditional_t<policy == Policy::simd, CheapCopy<F>, F&>;

  template <class Particle, class... Out>
    requires(takes_emitter && Callable<const Held, Particle, Emitter, Out...>) ||
            (!takes_emitter && Callable<const Held, Particle, Out...>)
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE auto operator()(Particle& p, Out&... vertex) const {
    if constexpr (takes_emitter) {
      return function(p, emitter, vertex...);
    } else {
      return function(p, vertex...);
    }
  }

  Held function;
  Emitter& emitter;
};

template <class P, class Vertex, class Draw, class Emitter>
PARTICLEBENCH_INLINE auto writer_with(VertexWriter<Vertex, Draw>& write, const Emitter& emitter) {
  return with_draw(write, WithEmitter<Draw, const P, const Emitter, Vertex>{write.draw, emitter});
}

template <class P>
DrawNothing writer_with(DrawNothing& write, const auto& emitter);

}  // namespace detail
}  // namespace particlebench
