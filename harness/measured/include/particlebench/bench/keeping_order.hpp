// Containers whose every call passes keep_order, as a game that needs the order would.
#pragma once

#include <cstddef>

#include "particlebench/containers/soa_emitters.hpp"
#include "particlebench/containers/vector_simd.hpp"

namespace particlebench::bench {

template <class P, class Emitter>
struct OrderedEmitters : SoaEmitters<P, Emitter> {
  static constexpr Traits traits{.keeps_order = true};

  void update(auto kernel, auto on_death) {
    SoaEmitters<P, Emitter>::update(keep_order, kernel, on_death);
  }
  std::size_t update_and_draw(auto kernel, auto draw, auto vertices, auto on_death) {
    return SoaEmitters<P, Emitter>::update_and_draw(keep_order, kernel, draw, vertices, on_death);
  }
};

template <class P>
struct OrderedInPlace : VectorSimd<P> {
  static constexpr Traits traits{.keeps_order = true};

  template <class OnDeath = detail::IgnoreDeaths>
  void update(auto kernel, OnDeath on_death = {}) {
    cut_to(update_in_place(keep_order, this->particles(), kernel, on_death));
  }
  std::size_t update_and_draw(auto kernel, auto draw, auto vertices, auto on_death) {
    cut_to(
        update_and_draw_in_place(keep_order, this->particles(), kernel, draw, vertices, on_death));
    return std::min(this->size(), vertices.size());
  }

 private:
  void cut_to(std::size_t count) {
    detail::shorten(this->particles(), this->particles().data() + count);
  }
};

}  // namespace particlebench::bench
