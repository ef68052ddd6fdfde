// How a container calls a game's kernel, draw and on_death.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/base/exceptions.hpp"
#include "particlebench/detail/base/policy.hpp"

namespace particlebench::detail {

// A pool also offers the particle's instance, to a function that takes one.
PARTICLEBENCH_INLINE void call_with_extras(auto& function, const auto& particle, auto&&... extras) {
  if constexpr (sizeof...(extras) != 0 && requires { function(particle, extras...); }) {
    function(particle, extras...);
  } else {
    function(particle);
  }
}

struct IgnoreDeaths {
  PARTICLEBENCH_INLINE void operator()(const auto& /*dead*/, auto&&... /*extras*/) const {}
  PARTICLEBENCH_INLINE void finish() const {}
};

template <class Report>
concept Reports = !std::is_same_v<std::remove_cv_t<Report>, IgnoreDeaths>;

[[noreturn]] inline void stop_at_change() {
  abort_with(
      "a kernel, draw or on_death changed the container that is being updated. Collect the new "
      "particles, and reserve and spawn them after update returns");
}

enum class Running : std::uint8_t { nothing, kernel, on_death };

// Knows which of the game's functions a container is calling, so that it can refuse to be changed.
class UpdateGuard {
 public:
  class [[nodiscard]] Scope {
   public:
    PARTICLEBENCH_INLINE Scope(Running& running, Running now, Running after)
        : running_(running), after_(after) {
      running = now;
    }
    Scope(const Scope&) = delete;
    PARTICLEBENCH_INLINE ~Scope() { running_ = after_; }

   private:
    Running& running_;
    Running after_;
  };

  UpdateGuard() = default;
  UpdateGuard(const UpdateGuard& /*other*/) noexcept {}
  UpdateGuard(UpdateGuard&& other) noexcept { other.assert_not_updating(); }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies nothing
  UpdateGuard& operator=(const UpdateGuard& /*other*/) noexcept {
    assert_not_updating();
    return *this;
  }
  UpdateGuard& operator=(UpdateGuard&& other) noexcept {
    other.assert_not_updating();
    assert_not_updating();
    return *this;
  }

  PARTICLEBENCH_INLINE Scope begin_update() {
    assert_not_updating();
    return {running_, Running::kernel, Running::nothing};
  }
  PARTICLEBENCH_INLINE Scope begin_on_death() { return {running_, Running::on_death, running_}; }

  PARTICLEBENCH_INLINE void assert_not_updating() const {
    if (running_ != Running::nothing) [[unlikely]] {
      stop_at_change();
    }
  }

  // For what a pool's on_death may do.
  PARTICLEBENCH_INLINE void assert_not_in_kernel() const {
    if (running_ == Running::kernel) [[unlikely]] {
      stop_at_change();
    }
  }

 private:
  Running running_ = Running::nothing;
};

// on_death usually grows a vector, and so may throw. The update still finishes, and finish()
// throws. shape() gives what on_death must leave as it is.
template <class P, class OnDeath, class Shape>
struct DeathReporter {
  void operator()(const P& dead, auto&&... extras) {
    const auto before = shape();
    const auto scope = guard.begin_on_death();
    failure.run([&] { call_with_extras(on_death, dead, extras...); });
    if (shape() != before) [[unlikely]] {
      stop_at_change();
    }
  }

  void finish() const { failure.rethrow(); }

  OnDeath& on_death;
  Shape shape;
  UpdateGuard& guard;
  FirstException failure{};
};

template <class P, class OnDeath, class Shape>
PARTICLEBENCH_INLINE auto reporter_for(OnDeath& on_death, Shape shape, UpdateGuard& guard) {
  if constexpr (Reports<OnDeath>) {
    return DeathReporter<P, OnDeath, Shape>{on_death, shape, guard};
  } else {
    return IgnoreDeaths{};
  }
}

template <class T>
using CheapCopy = std::conditional_t<std::is_trivially_copyable_v<T>, T, const T&>;

struct DrawNothing {
  static constexpr Policy policy = Policy::pure;
  PARTICLEBENCH_INLINE void operator()(const auto& /*particle*/) const {}
  PARTICLEBENCH_INLINE static std::size_t written() { return 0; }
};

template <class Writer>
concept Draws = !std::is_same_v<Writer, DrawNothing>;

// Each vertex starts as Vertex{} and is written whole, so the buffer may be write-only GPU memory.
template <class V, class Draw>
struct VertexWriter {
  using Vertex = V;
  static constexpr Policy policy = policy_of<Draw>;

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

  // The place for a later batch of vertices.
  template <std::size_t Batch>
  PARTICLEBENCH_INLINE void read_ahead() const {
    constexpr std::size_t bytes = Batch * sizeof(Vertex);
    PARTICLEBENCH_UNROLL
    for (std::size_t at = 0; at < bytes; at += 64) prefetch(next, 1024 + at);
  }

  PARTICLEBENCH_INLINE void touch_pages(std::size_t count) const {
    detail::touch_pages(next, (count < room() ? count : room()) * sizeof(Vertex));
  }

  Draw draw;
  Vertex* first;
  Vertex* next;
  Vertex* end;
};

// It returns `auto`, so that the compiler comes to it while its trace is still short.
template <class P, class Writer>
PARTICLEBENCH_INLINE auto require_no_result() {
  using Draw = decltype(Writer::draw);
  static_assert(std::is_void_v<std::invoke_result_t<Draw&, const P&, typename Writer::Vertex&>>,
                "a draw must return nothing, since it cannot skip a particle. To hide one, give "
                "its vertex no size");
}

// A writer that goes on where this one is, with another draw.
template <class Vertex, class Draw, class Other>
PARTICLEBENCH_INLINE auto with_draw(const VertexWriter<Vertex, Draw>& write, Other draw) {
  return VertexWriter<Vertex, Other>{draw, write.first, write.next, write.end};
}

template <class Draw>
PARTICLEBENCH_INLINE auto writer_for(const Draw& draw, auto& vertices) {
  auto* const first = std::data(vertices);
  assert(first != nullptr || std::size(vertices) == 0);
  return VertexWriter<std::remove_pointer_t<decltype(first)>, Draw>{draw, first, first,
                                                                    first + std::size(vertices)};
}

}  // namespace particlebench::detail
