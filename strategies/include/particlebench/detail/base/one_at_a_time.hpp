// Makes any kernel and draw into ones that name their types, which no pass gives a pack. If one
// throws, its particle lives, and the update finishes before that is passed on.
#pragma once

#include <cstddef>
#include <utility>

#include "particlebench/detail/base/callbacks.hpp"
#include "particlebench/detail/base/purity.hpp"

namespace particlebench::detail {

// It holds the kernel, so that its captures can stay in registers. So a pass may copy it only once.
template <class P, class Kernel>
struct LoneKernel {
  PARTICLEBENCH_INLINE bool operator()(P& particle) {
    bool lives = true;
    failure.run([&]() PARTICLEBENCH_INLINE_LAMBDA { lives = static_cast<bool>(kernel(particle)); });
    return lives;
  }
  Kernel kernel;
  FirstException& failure;
};

// All of its copies call the same draw, which may have state.
template <class P, class Vertex, class Draw>
struct LoneDraw {
  PARTICLEBENCH_INLINE void operator()(const P& particle, Vertex& vertex) const {
    failure.run([&]() PARTICLEBENCH_INLINE_LAMBDA { draw(particle, vertex); });
  }
  Draw& draw;
  FirstException& failure;
};

// Calls use(a writer whose draw names its types).
template <class P, class Writer>
PARTICLEBENCH_INLINE void draw_one_at_a_time(Writer& write, auto&& use) {
  if constexpr (Draws<Writer>) {
    using Draw = LoneDraw<P, typename Writer::Vertex, decltype(write.draw)>;
    FirstException failure;
    auto lone = with_draw(write, Draw{write.draw, failure});
    use(lone);
    write.next = lone.next;
    failure.rethrow();
  } else {
    use(write);
  }
}

// Calls advance(kernel, write) with two that name their types.
template <class P, class Kernel>
PARTICLEBENCH_INLINE void update_one_at_a_time(Kernel& kernel, auto& write, auto&& advance) {
  FirstException failure;
  LoneKernel<P, Kernel> lone{std::move(kernel), failure};
  draw_one_at_a_time<P>(
      write, [&](auto& lone_write) PARTICLEBENCH_INLINE_LAMBDA { advance(lone, lone_write); });
  failure.rethrow();
}

// Whether jobs may share what a pass was given. What was left as it came is known to be pure. A
// generic kernel that has lost its packs is not worth the code.
template <class F>
struct Shareable {
  static constexpr bool ever = true;
  static bool now() { return true; }
};
template <class P, class Kernel>
struct Shareable<LoneKernel<P, Kernel>> {
  static constexpr bool ever = NamesItsTypes<Kernel>;
  static bool now() { return is_pure<P, Kernel>(); }
};
template <class P, class Vertex, class Draw>
struct Shareable<VertexWriter<Vertex, LoneDraw<P, Vertex, Draw>>> {
  static bool now() { return is_pure<P, Draw, Vertex>(); }
};

}  // namespace particlebench::detail
