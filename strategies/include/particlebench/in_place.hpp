// Updates the array that your game already has: a std::vector, a std::span(pointer, count), or
// anything contiguous with data() and size(), or with begin() and end().
//
//   sparks.resize(pb::update_and_draw_in_place(sparks, pb::simd(kernel), pb::simd(draw), out));
//
// An update moves the survivors to the front, and returns how many there are. The rest have been
// moved from, and are yours to destroy. Nothing outside the array is read or written.
// Without pb::simd, a kernel gets the array's own elements, one at a time.
// Costs: one move for each death, and for packs, transposing the listed fields. With keep_order,
// every particle behind the first death moves.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>

#include "particlebench/detail/base/traits.hpp"
#include "particlebench/detail/lanes/in_place_pass.hpp"
#include "particlebench/fields.hpp"
#include "particlebench/read_ahead.hpp"

namespace particlebench {

// `Pass` is not for you to name: it gives files that are built for different CPUs their own code.
template <detail::Contiguous Array, class Kernel, class OnDeath = detail::IgnoreDeaths,
          class Pass = detail::ArrayPass>
[[nodiscard]] std::size_t update_in_place(Array&& particles, Kernel kernel, OnDeath on_death = {}) {
  return detail::advance_in_place<Pass, false>(particles, kernel, detail::DrawNothing{}, on_death);
}

template <detail::Contiguous Array, class Kernel, class OnDeath = detail::IgnoreDeaths,
          class Pass = detail::ArrayPass>
[[nodiscard]] std::size_t update_in_place(KeepOrder /*tag*/, Array&& particles, Kernel kernel,
                                          OnDeath on_death = {}) {
  return detail::advance_in_place<Pass, true>(particles, kernel, detail::DrawNothing{}, on_death);
}

// Also writes a vertex for each survivor, as far as there is room.
template <detail::Contiguous Array, class Kernel, class Draw, class Vertices,
          class OnDeath = detail::IgnoreDeaths, class Pass = detail::ArrayPass>
[[nodiscard]] std::size_t update_and_draw_in_place(Array&& particles, Kernel kernel, Draw draw,
                                                   Vertices&& vertices, OnDeath on_death = {}) {
  return detail::advance_in_place<Pass, false>(particles, kernel,
                                               detail::writer_for(draw, vertices), on_death);
}

template <detail::Contiguous Array, class Kernel, class Draw, class Vertices,
          class OnDeath = detail::IgnoreDeaths, class Pass = detail::ArrayPass>
[[nodiscard]] std::size_t update_and_draw_in_place(KeepOrder /*tag*/, Array&& particles,
                                                   Kernel kernel, Draw draw, Vertices&& vertices,
                                                   OnDeath on_death = {}) {
  return detail::advance_in_place<Pass, true>(particles, kernel, detail::writer_for(draw, vertices),
                                              on_death);
}

// Updates nothing, and returns how many vertices it wrote. They are in the array's order.
template <detail::Contiguous Array, class Draw, class Vertices, class Pass = detail::ArrayPass>
std::size_t draw_in_place(const Array& particles, Draw draw, Vertices&& vertices) {
  auto given = detail::writer_for(draw, vertices);
  const auto all = detail::span_of(particles);
  using P = typename decltype(all)::value_type;
  Pass::template require<P, void, decltype(given)>();
  detail::FirstException failure;
  auto write = detail::writer_in<Pass, P>(given, failure);
  Pass::draw_array(all.data(), all.size(), write);
  failure.rethrow();
  return write.written();
}

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
