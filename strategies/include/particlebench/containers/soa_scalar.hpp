// SoaSimd's layout and bookkeeping with a plain C++ pass, to tell the layout's gain from SIMD's.
// Keeps: neither order nor addresses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "particlebench/detail/unordered_soa.hpp"

namespace particlebench {
namespace detail {

struct ScalarPass {
  static constexpr bool may_compute_holes = false;

  template <class Scalar, std::size_t PayloadWords>
  struct Fields {
    Scalar &x, &vx, &y, &vy, &z, &vz, &age, &lifespan;
    std::span<Scalar, PayloadWords> payload;
  };

  template <class P, class Layout>
  static std::uint64_t run(const SoaPage<P, Layout> page, std::size_t count, auto kernel) {
    using View = Fields<typename P::Scalar, P::payload_words>;
    std::uint64_t dead = 0;
    for (std::size_t first = 0; first < count; first += block_slots) {
      const std::size_t lanes = std::min(block_slots, count - first);
      for (std::size_t i = 0; i < lanes; ++i) {
        const decltype(View::payload) payload(page.payload(first + i), P::payload_words);
        const auto at = [&](std::size_t field) -> auto& {
          return page.line(field, first / block_slots)[i];
        };
        View view{at(Field::x),  at(Field::vx),  at(Field::y),        at(Field::vy), at(Field::z),
                  at(Field::vz), at(Field::age), at(Field::lifespan), payload};
        if (!kernel(view)) [[unlikely]] {
          dead |= std::uint64_t{1} << (first + i);
        }
      }
    }
    return dead;
  }
};

}  // namespace detail

template <class P>
using SoaScalar = detail::UnorderedSoa<P, detail::ScalarPass>;

}  // namespace particlebench
