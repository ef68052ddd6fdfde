// A loop that was written for one model, as a container: a game's Current, or soa-by-hand. It takes
// only the emitter and dt from the harness's kernel and draw.
#pragma once

#include <cstddef>
#include <span>

#include "particlebench/bench/model_calls.hpp"
#include "particlebench/concepts.hpp"

namespace particlebench::bench {

template <class Loop, class P>
class OwnLoop {
 public:
  using value_type = P;
  static constexpr Traits traits{};

  bool spawn(const P& particle) {
    loop_.spawn(particle);
    return true;
  }
  std::size_t size() const { return static_cast<std::size_t>(loop_.size()); }

  void read_ahead() const
    requires requires(const Loop& loop) { loop.read_ahead(); }
  {
    loop_.read_ahead();
  }

  // Any children are the loop's own business.
  void update(auto kernel, auto... /*on_death*/) {
    if constexpr (requires { *kernel.emitter; }) {
      loop_.update(*kernel.emitter, kernel.dt);
    } else if constexpr (requires { kernel.dt; }) {
      loop_.update(kernel.dt);
    }
  }

  template <class Vertex>
  std::size_t draw([[maybe_unused]] auto draw_one, std::span<Vertex> vertices) const {
    if constexpr (requires { *draw_one.emitter; }) {
      return static_cast<std::size_t>(loop_.draw(*draw_one.emitter, vertices));
    } else {
      return static_cast<std::size_t>(loop_.draw(vertices));
    }
  }

  std::size_t update_and_draw(auto kernel, auto draw_one, auto vertices, auto /*on_death*/) {
    update(kernel);
    return draw(draw_one, vertices);
  }

  // A game's loop need not show its particles.
  void for_each([[maybe_unused]] auto visit) const {
    if constexpr (requires { loop_.show_particles(visit); }) loop_.show_particles(visit);
  }

 private:
  mutable Loop loop_{};  // a game's draw need not be const
};

}  // namespace particlebench::bench
