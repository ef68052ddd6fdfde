// The one thing outside its particle that a pb::pure or pb::simd kernel may change.
#pragma once

#include <cstddef>

#include "particlebench/detail/base/shared_floats.hpp"
#include "particlebench/detail/math/basic.hpp"

namespace particlebench {

// The box around all that was added, apart from NaN. It is the same in every container, and the
// jobs of a SoaParallel or a SoaEmitters may share one. Assign {} to start again.
struct Bounds {
  template <detail::Numeric X, detail::Numeric Y, detail::Numeric Z>
  PARTICLEBENCH_INLINE void add(X x, Y y, Z z) {
    if constexpr (detail::AnyPack<X> || detail::AnyPack<Y> || detail::AnyPack<Z>) {
      const auto box = box_of_lanes(x, y, z);
      widen(box.low, box.high);
    } else {
      const float point[]{particlebench::to_float(x), particlebench::to_float(y),
                          particlebench::to_float(z)};
      widen(point, point);
    }
  }

  bool empty() const { return low[0] > high[0]; }

  float low[3]{largest, largest, largest};
  float high[3]{-largest, -largest, -largest};

 private:
  static constexpr float largest = detail::Box::largest;

  // Adding 0 turns -0 into 0, so that it does not matter which came first.
  PARTICLEBENCH_INLINE void widen(const float* lowest, const float* highest) {
    if (detail::AddingMode::now != nullptr) [[unlikely]] {
      return detail::AddingMode::now->add_to(*this, [&](auto& box) {
        for (std::size_t i = 0; i < 3; ++i) {
          detail::improve_shared(box.low[i], lowest[i] + 0.0F,
                                 [](float a, float b) { return a < b; });
          detail::improve_shared(box.high[i], highest[i] + 0.0F,
                                 [](float a, float b) { return a > b; });
        }
      });
    }
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      low[i] = particlebench::min(low[i], lowest[i] + 0.0F);
      high[i] = particlebench::max(high[i], highest[i] + 0.0F);
    }
  }
};

}  // namespace particlebench
