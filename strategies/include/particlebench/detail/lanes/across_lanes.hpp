// What math.hpp needs of packs beyond each lane's own arithmetic: tables, boxes and for_each_if.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "particlebench/detail/lanes/struct_pack.hpp"
#include "particlebench/detail/lanes/transpose.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

// Plain loads, since a gather instruction is slower on many CPUs. A struct comes four words at a
// time.
template <class T>
PARTICLEBENCH_INLINE auto gather_lanes(const T* table, const Pack<std::int32_t>& index) {
  std::uint32_t at[pack_lanes];
  PARTICLEBENCH_COPY_REGISTER(at, &index.lanes);
  if constexpr (Numeric<T>) {
    return PackOf<LaneType<T>>(make_lanes<LaneType<T>>(
        [&](std::size_t lane) PARTICLEBENCH_INLINE_LAMBDA { return table[at[lane]]; }));
  } else {
    static_assert(
        Listed<T>,
        "a table in a SIMD kernel holds numbers, or structs with a PARTICLEBENCH_FIELDS line");
    Scattered structs;
    PARTICLEBENCH_UNROLL
    for (std::size_t lane = 0; lane < pack_lanes; ++lane)
      structs[lane] = const_cast<std::byte*>(bytes_of(table[at[lane]]));
    Transposed<T, false> words;
    words.load(structs);
    StructPack<T> pack;
    StructLeaves<T>::unpack(words, bytes_of(pack));
    return pack;
  }
}

// The fourth of each is spare.
struct LaneBox {
  float low[4];
  float high[4];
};

// The least or greatest of each of three registers, apart from NaN and the empty lanes.
template <bool Least, class Lanes>
PARTICLEBENCH_INLINE void extremes_of(const Lanes (&given)[3], float* result) {
  const Lanes none =
      splat(Least ? std::numeric_limits<float>::max() : std::numeric_limits<float>::lowest());
  // It gives the second for a NaN.
  const auto better = [](const Lanes& a, const Lanes& b) PARTICLEBENCH_INLINE_LAMBDA -> Lanes {
    return Least ? PARTICLEBENCH_LESSER(a, b) : PARTICLEBENCH_GREATER(a, b);
  };
  Lanes four[]{given[0], given[1], given[2], given[2]};
  if (RunningPack::empty() != 0) {
    const Conditions empty = lanes_of_bits(RunningPack::empty());
    PARTICLEBENCH_UNROLL
    for (Lanes& lanes : four) lanes = PARTICLEBENCH_BLEND(empty, none, lanes);
  }
  if constexpr (pack_lanes == 1) {
    for (std::size_t i = 0; i < 4; ++i) result[i] = lane_of(Pack<float>(four[i]), 0);
  } else {
    transpose(four);
    const Lanes best = better(four[0], better(four[1], better(four[2], better(four[3], none))));
    store_four(best, 0, result);
    PARTICLEBENCH_UNROLL
    for (std::size_t group = 1; group < pack_lanes / 4; ++group) {
      float next[4];
      store_four(best, group, next);
      for (std::size_t i = 0; i < 4; ++i)
        result[i] = (Least ? next[i] < result[i] : next[i] > result[i]) ? next[i] : result[i];
    }
  }
}

PARTICLEBENCH_INLINE LaneBox box_of_lanes(const auto& x, const auto& y, const auto& z) {
  const Floats given[]{lanes_as<float>(x), lanes_as<float>(y), lanes_as<float>(z)};
  LaneBox box;
  extremes_of<true>(given, box.low);
  extremes_of<false>(given, box.high);
  return box;
}

// Runs ordinary code on some of a pack's particles.
template <class... A>
PARTICLEBENCH_INLINE void for_each_lane_if(const auto& condition, auto& function, A&... given) {
  if constexpr ((is_only_listed_fields<std::remove_const_t<A>> || ...)) {
    explain<refusal<Refusal::particle, decltype(function)>>();
  } else {
    std::uint64_t lanes = RunningPack::skip_empty(bit_for_each_lane(lanes_as<bool>(condition)));
    for (; lanes != 0; lanes &= lanes - 1) {
      [[maybe_unused]] const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
      [&](Lane<A>&&... lone) PARTICLEBENCH_INLINE_LAMBDA {
        function(static_cast<std::conditional_t<std::is_const_v<A>, const Lone<A>, Lone<A>>&>(
            lone.value)...);
        (lone.write(given, lane), ...);
      }(Lane<A>(given, lane)...);
    }
  }
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
