// One fused SIMD pass over a page: it runs the kernel and collects the dead.
#pragma once

#include <cstddef>
#include <cstdint>

#include "particlebench/detail/simd_pack.hpp"
#include "particlebench/detail/soa_page.hpp"

namespace particlebench::detail {

// The payload words of a pack's particles. They lie in rows, so a lane here does not belong to the
// same lane of the other fields, and a kernel must treat all words alike.
template <class T>
struct PayloadPacks {
  struct Iterator {
    ColumnPack<T> operator*() const { return ColumnPack<T>(word); }
    void operator++() { word += pack_lanes<T>; }
    bool operator==(const Iterator&) const = default;
    T* word;
  };

  Iterator begin() const { return {first}; }
  Iterator end() const { return {last}; }

  T* first;
  T* last;
};

template <class T>
struct ParticlePack {
  ColumnPack<T> x, vx, y, vy, z, vz, age, lifespan;
  PayloadPacks<T> payload;
};

struct SimdPass {
  static constexpr bool may_compute_holes = true;

  // Slots past `count` in the last pack are computed too, and their results ignored.
  template <class P, class Layout>
  HWY_INLINE static std::uint64_t run(const SoaPage<P, Layout> page, auto count,
                                      const auto& kernel) {
    using Scalar = typename P::Scalar;
    constexpr std::size_t lanes = pack_lanes<Scalar>;
    std::uint64_t alive = 0;
    for (std::size_t block = 0; block * block_slots < count; ++block) {
      const std::size_t first = block * block_slots;
      std::uint64_t block_alive = 0;
#if defined(__GNUC__)
#pragma GCC unroll 4  // which -O2 would not do
#endif
      for (std::size_t lane = 0; lane < block_slots; lane += lanes) {
        const auto column = [&](std::size_t field) {
          return ColumnPack<Scalar>(page.line(field, block) + lane);
        };
        ParticlePack<Scalar> pack{column(Field::x),
                                  column(Field::vx),
                                  column(Field::y),
                                  column(Field::vy),
                                  column(Field::z),
                                  column(Field::vz),
                                  column(Field::age),
                                  column(Field::lifespan),
                                  {page.payload(first + lane), page.payload(first + lane + lanes)}};
        block_alive |= kernel(pack).bits() << lane;
      }
      alive |= block_alive << first;
    }
    return ~alive & low_bits(count);
  }
};

}  // namespace particlebench::detail
