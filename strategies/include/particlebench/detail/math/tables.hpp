// Tables that each lane may index for itself.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "particlebench/detail/base/exceptions.hpp"
#include "particlebench/detail/fields/words.hpp"
#include "particlebench/detail/math/basic.hpp"

namespace particlebench {

namespace detail {

// The index must lie within the table.
template <class T, Numeric I>
PARTICLEBENCH_INLINE auto element_at(const T* table, const I& index) {
  if constexpr (AnyPack<I>)
    return gather_lanes(table, index);
  else
    return table[index];
}

// The same for an array in the particle, where each lane has a table of its own.
template <AnyPack T, Numeric I>
PARTICLEBENCH_INLINE T own_element_at(const T* table, std::int32_t last, const I& index) {
  if constexpr (AnyPack<I>) {
    T element = table[0];
    PARTICLEBENCH_UNROLL
    for (std::int32_t i = 1; i <= last; ++i)
      element = particlebench::select(index == i, table[i], element);
    return element;
  } else {
    return table[index];
  }
}

// Each listed float by itself, whatever operators the struct has.
template <class T, Numeric Share>
PARTICLEBENCH_INLINE T lerp_floats(T from, const T& to, const Share& share) {
  if constexpr (Numeric<T>) {
    return particlebench::lerp(from, to, share);
  } else {
    PARTICLEBENCH_UNROLL
    for (const Leaf& leaf : leaves<Lone<T>, typename WidthOf<T>::type>.at) {
      if (leaf.holds != Holds::real) continue;
      Share ends[2];
      std::byte* const result = bytes_of(from) + leaf.in_pack;
      PARTICLEBENCH_MEMCPY(bytes_of(ends[0]), result, sizeof(Share));
      PARTICLEBENCH_MEMCPY(bytes_of(ends[1]), bytes_of(to) + leaf.in_pack, sizeof(Share));
      const Share between = particlebench::lerp(ends[0], ends[1], share);
      PARTICLEBENCH_MEMCPY(result, bytes_of(between), sizeof(Share));
    }
    return from;
  }
}

PARTICLEBENCH_INLINE std::int32_t last_index_of(const auto& table) {
  const auto last = static_cast<std::size_t>(std::size(table)) - 1;
  if (last > INT32_MAX) abort_with("lookup needs a table of 1 to 2^31 elements");
  return static_cast<std::int32_t>(last);
}

// From 0 to INT32_MAX.
template <Numeric I>
PARTICLEBENCH_INLINE constexpr auto as_index(const I& index) {
  if constexpr (Floating<I>) {
    return particlebench::max(particlebench::to_int(index), 0);
  } else {
    using Whole = decltype(+Lone<I>{});
    return particlebench::to_int(
        particlebench::clamp(cast<Whole>(index), Whole{0}, Whole{INT32_MAX}));
  }
}

}  // namespace detail

// An element of a span, array or vector of numbers or listed structs. The index is cut towards zero
// and clamped to the table, and NaN gives the first. An empty table stops the program.
template <class Table, detail::Numeric I>
PARTICLEBENCH_INLINE auto lookup(const Table& table, I index) {
  const std::int32_t last = detail::last_index_of(table);
  const auto within = particlebench::min(detail::as_index(index), last);
  if constexpr (detail::AnyPack<Table>) {
    return detail::own_element_at(table.elements, last, within);
  } else if constexpr (detail::AnyPack<std::remove_cvref_t<decltype(*std::data(table))>>) {
    return detail::own_element_at(std::data(table), last, within);
  } else {
    return detail::element_at(std::data(table), within);
  }
}

// Any curve or gradient, sampled evenly from 0 to 1 and joined by straight lines:
//   Baked<Colour> ramp(64, [&](float t) { return artists_gradient.evaluate(t); });
// It is level outside that range, and NaN gives the first sample.
template <class T>
class Baked {
  static_assert(detail::is_made_of<T, float>() && !detail::FixedArray<T>,
                "Baked holds a float, or a listed struct of floats");

 public:
  // Level at T{}.
  Baked() : samples_(2) {}

  Baked(std::size_t samples, auto&& function) {
    if (samples - 1 >= std::size_t{1} << 24)
      detail::throw_or_abort(std::invalid_argument("Baked takes from 1 to 2^24 samples"));
    steps_ = static_cast<float>(samples - 1);
    samples_.reserve(samples + 1);
    for (std::size_t i = 0; i < samples; ++i)
      samples_.push_back(static_cast<T>(function(static_cast<float>(i) / std::max(steps_, 1.0F))));
    samples_.push_back(samples_.back());
  }

  // There are no moves, which would leave one with no samples.
  Baked(const Baked&) = default;
  Baked& operator=(const Baked&) = default;

  template <detail::Numeric Time>
  PARTICLEBENCH_INLINE auto operator()(Time time) const {
    const auto place =
        particlebench::min(1.0F, particlebench::max(0.0F, particlebench::to_float(time))) * steps_;
    auto index = detail::cast<std::int32_t>(place);
    // Under -ffast-math, those limits may let a NaN through.
    if constexpr (detail::may_regroup_sums)
      index = particlebench::clamp(index, 0, static_cast<std::int32_t>(steps_));
    return detail::lerp_floats(detail::element_at(samples_.data(), index),
                               detail::element_at(samples_.data() + 1, index),
                               place - detail::cast<float>(index));
  }

 private:
  std::vector<T> samples_;  // with the last twice
  float steps_ = 0;
};

}  // namespace particlebench
