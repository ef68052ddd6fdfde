// Turns a kernel or a draw that may take an emitter into one that takes only what a pass gives it.
#pragma once

#include <type_traits>
#include <utility>

#include "particlebench/detail/base/callbacks.hpp"
#include "particlebench/detail/base/purity.hpp"

namespace particlebench {

struct NoEmitter {};

namespace detail {

template <class Kernel, class Emitter>
struct GenericKernelWith {
  static constexpr bool is_promised_pure = PromisedPure<Kernel>;
  template <class Pack>
  PARTICLEBENCH_INLINE auto operator()(Pack& p) const
      -> std::invoke_result_t<const Kernel&, Pack&, Emitter&> {
    return kernel(p, emitter);
  }
  const Kernel& kernel;
  Emitter& emitter;
};

template <class Draw, class Emitter>
struct GenericDrawWith {
  static constexpr bool is_promised_pure = PromisedPure<Draw>;
  template <class Pack, class Vertices>
  PARTICLEBENCH_INLINE auto operator()(const Pack& p, Vertices& vertex) const
      -> std::invoke_result_t<const Draw&, const Pack&, const Emitter&, Vertices&> {
    return draw(p, emitter, vertex);
  }
  const Draw& draw;
  const Emitter& emitter;
};

// For one that names its types, or that changes its own state.
template <class P, class Kernel, class Emitter>
struct LoneKernelWith {
  static constexpr bool is_promised_pure = PromisedPure<Kernel>;
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE bool operator()(P& p) const {
    if constexpr (std::is_invocable_v<Kernel&, P&, Emitter&>) {
      return static_cast<bool>(kernel(p, emitter));
    } else {
      return static_cast<bool>(kernel(p));
    }
  }
  Kernel& kernel;
  Emitter& emitter;
};

template <class P, class Vertex, class Draw, class Emitter>
struct LoneDrawWith {
  static constexpr bool is_promised_pure = PromisedPure<Draw>;
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE void operator()(const P& p, Vertex& vertex) const {
    if constexpr (std::is_invocable_v<Draw&, const P&, const Emitter&, Vertex&>) {
      draw(p, emitter, vertex);
    } else {
      draw(p, vertex);
    }
  }
  Draw& draw;
  const Emitter& emitter;
};

template <class F, class... Arguments>
concept IsGeneric = !NamesItsTypes<F> && std::is_invocable_v<const F&, Arguments...>;

template <class P, class Kernel, class Emitter>
PARTICLEBENCH_INLINE auto kernel_with(Kernel& kernel, Emitter& emitter) {
  if constexpr (IsGeneric<Kernel, P&, Emitter&>) {
    return GenericKernelWith<Kernel, Emitter>{kernel, emitter};
  } else if constexpr (IsGeneric<Kernel, P&>) {
    return kernel;
  } else {
    return LoneKernelWith<P, Kernel, Emitter>{kernel, emitter};
  }
}

template <class P, class Vertex, class Draw, class Emitter>
PARTICLEBENCH_INLINE auto writer_with(VertexWriter<Vertex, Draw>& write, const Emitter& emitter) {
  if constexpr (IsGeneric<Draw, const P&, const Emitter&, Vertex&>) {
    return with_draw(write, GenericDrawWith<Draw, Emitter>{write.draw, emitter});
  } else if constexpr (IsGeneric<Draw, const P&, Vertex&>) {
    return write;
  } else {
    return with_draw(write, LoneDrawWith<P, Vertex, Draw, Emitter>{write.draw, emitter});
  }
}

template <class P>
PARTICLEBENCH_INLINE DrawNothing writer_with(DrawNothing& write, const auto& /*emitter*/) {
  return write;
}

template <class P, class Kernel, class Emitter>
using BoundKernel =
    decltype(kernel_with<P>(std::declval<std::decay_t<Kernel>&>(), std::declval<Emitter&>()));

template <class P, class Writer, class Emitter>
using BoundWriter = decltype(writer_with<P>(std::declval<Writer&>(), std::declval<Emitter&>()));

}  // namespace detail
}  // namespace particlebench
