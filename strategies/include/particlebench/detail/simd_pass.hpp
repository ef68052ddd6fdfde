// One fused SIMD pass over a page: it runs the kernel and collects the dead.
#pragma once

#include <cstddef>
#include <cstdint>

#include "particlebench/detail/simd_pack.hpp"
#include "particlebench/detail/soa_pages.hpp"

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
  // Slots past `count` in the last pack are computed too, and their results ignored.
  template <class P>
  HWY_INLINE static std::uint64_t run(const SoaPage<P> page, auto count, const auto& kernel) {
    constexpr std::size_t lanes = pack_lanes<typename P::Scalar>;
    std::uint64_t alive = 0;
    for (std::size_t first = 0; first < count; first += block_slots) {
      auto& block = page.blocks[first / block_slots];
      std::uint64_t block_alive = 0;
      for (std::size_t lane = 0; lane < block_slots; lane += lanes) {
        using Column = ColumnPack<typename P::Scalar>;
        ParticlePack<typename P::Scalar> pack{
            Column(&block.x[lane]),
            Column(&block.vx[lane]),
            Column(&block.y[lane]),
            Column(&block.vy[lane]),
            Column(&block.z[lane]),
            Column(&block.vz[lane]),
            Column(&block.age[lane]),
            Column(&block.lifespan[lane]),
            {page.payload(first + lane), page.payload(first + lane + lanes)}};
        block_alive |= kernel(pack).bits() << lane;
      }
      alive |= block_alive << first;
    }
    return ~alive & low_bits(count);
  }
};

}  // namespace particlebench::detail
