// A kernel or draw as a pass calls it on one particle. If it throws, the particle lives, and the
// caller passes the exception on once the update has finished.
#pragma once

#include <algorithm>
#include <utility>

#include "particlebench/detail/base/callbacks.hpp"

namespace particlebench::detail {

// It holds the kernel, so that its captures can stay in registers. So a pass may copy it only once.
template <class P, class Kernel, class Failure = FirstException>
struct PlainKernel {
  static constexpr Policy policy = std::min(policy_of<Kernel>, Policy::pure);

  PARTICLEBENCH_INLINE bool operator()(P& particle) {
    bool lives = true;
    failure.run([&]() PARTICLEBENCH_INLINE_LAMBDA { lives = static_cast<bool>(kernel(particle)); });
    return lives;
  }
  Kernel kernel;
  Failure& failure;
};

// All of its copies call the same draw, which may have state.
template <class P, class Draw, class Failure>
struct PlainDraw {
  static constexpr Policy policy = std::min(policy_of<Draw>, Policy::pure);

  PARTICLEBENCH_INLINE void operator()(const P& particle, auto& vertex) const {
    failure.run([&]() PARTICLEBENCH_INLINE_LAMBDA { draw(particle, vertex); });
  }
  Draw& draw;
  Failure& failure;
};

// What a pass with no SIMD says of itself. InPacksOrPlain is its counterpart.
struct AlwaysPlain {
  using Pass = AlwaysPlain;
  template <class P, class Kernel>
  static constexpr bool updates_packs = false;
  template <class P, class Writer>
  static constexpr bool draws_packs = false;

  template <class P, class Kernel, class Writer>
  PARTICLEBENCH_INLINE static auto require() {
    if constexpr (Draws<Writer>) require_no_result<P, Writer>();
  }
};

template <class Pass, class P, class Kernel, class Failure>
PARTICLEBENCH_INLINE auto kernel_for(Kernel kernel, [[maybe_unused]] Failure& failure) {
  if constexpr (Pass::template updates_packs<P, Kernel>) {
    return kernel;
  } else {
    return PlainKernel<P, Kernel, Failure>{std::move(kernel), failure};
  }
}

template <class Pass, class P, class Writer, class Failure>
PARTICLEBENCH_INLINE auto writer_in(Writer& write, [[maybe_unused]] Failure& failure) {
  if constexpr (!Draws<Writer> || Pass::template draws_packs<P, Writer>) {
    return write;
  } else {
    return with_draw(write, PlainDraw<P, decltype(write.draw), Failure>{write.draw, failure});
  }
}

}  // namespace particlebench::detail
