// How a container calls a game's on_death and draw.
#pragma once

#include <cstddef>
#include <iterator>
#include <new>
#include <span>
#include <type_traits>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/exceptions.hpp"

namespace particlebench::detail {

// A pool also offers the particle's instance, to a function that takes one.
PARTICLEBENCH_INLINE void call_with_extras(auto& function, const auto& particle, auto... extras) {
  if constexpr (sizeof...(extras) != 0 && requires { function(particle, extras...); }) {
    function(particle, extras...);
  } else {
    function(particle);
  }
}

struct IgnoreDeaths {
  PARTICLEBENCH_INLINE void operator()(const auto& /*dead*/, auto... /*extras*/) const {}
  PARTICLEBENCH_INLINE void finish() const {}
};

// on_death usually grows a vector, and so may throw. The update still finishes, and finish()
// throws.
template <class C, class OnDeath>
class DeathReporter {
 public:
  DeathReporter(const C& container, OnDeath& on_death)
      : container_(container), on_death_(on_death) {}

  void operator()(const typename C::value_type& dead, auto... extras) {
    const std::size_t before = container_.size();
    failure_.run([&] { call_with_extras(on_death_, dead, extras...); });
    if (container_.size() != before) [[unlikely]] {
      abort_with(
          "on_death changed the container that is being updated. Collect the new particles, and "
          "spawn them after update returns");
    }
  }

  void finish() const { failure_.rethrow(); }

 private:
  const C& container_;
  OnDeath& on_death_;
  FirstException failure_;
};

template <class C, class OnDeath>
PARTICLEBENCH_INLINE auto reporter_for(const C& container, OnDeath& on_death) {
  if constexpr (std::is_same_v<OnDeath, IgnoreDeaths>) {
    return IgnoreDeaths{};
  } else {
    return DeathReporter<C, OnDeath>(container, on_death);
  }
}

struct DrawNothing {
  PARTICLEBENCH_INLINE void operator()(const auto& /*particle*/) const {}
};

// Each vertex starts as Vertex{} and is written whole, so the buffer may be write-only GPU memory.
template <class V, class Draw>
struct VertexWriter {
  using Vertex = V;

  PARTICLEBENCH_INLINE void operator()(const auto& particle) {
    if (next == end) return;
    Vertex vertex{};
    draw(particle, vertex);
    *next++ = vertex;
  }

  PARTICLEBENCH_INLINE std::size_t written() const {
    return static_cast<std::size_t>(next - first);
  }
  PARTICLEBENCH_INLINE std::size_t room() const { return static_cast<std::size_t>(end - next); }

  Draw draw;
  Vertex* first;
  Vertex* next;
  Vertex* end;
};

template <class Draw>
PARTICLEBENCH_INLINE auto writer_for(const Draw& draw, auto& vertices) {
  auto* const first = std::data(vertices);
  return VertexWriter<std::remove_pointer_t<decltype(first)>, Draw>{draw, first, first,
                                                                    first + std::size(vertices)};
}

}  // namespace particlebench::detail
