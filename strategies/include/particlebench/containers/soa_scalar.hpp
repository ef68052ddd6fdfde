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
  template <class Scalar, std::size_t PayloadWords>
  struct Fields {
    Scalar &x, &vx, &y, &vy, &z, &vz, &age, &lifespan;
    std::span<Scalar, PayloadWords> payload;
  };

  template <class P>
  static std::uint64_t run(const SoaPage<P> page, std::size_t count, auto kernel) {
    using View = Fields<typename P::Scalar, P::payload_words>;
    std::uint64_t dead = 0;
    for (std::size_t first = 0; first < count; first += block_slots) {
      auto& b = page.blocks[first / block_slots];
      const std::size_t lanes = std::min(block_slots, count - first);
      for (std::size_t i = 0; i < lanes; ++i) {
        const decltype(View::payload) payload(page.payload(first + i), P::payload_words);
        View view{b.x[i],  b.vx[i],  b.y[i],        b.vy[i], b.z[i],
                  b.vz[i], b.age[i], b.lifespan[i], payload};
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
