// Curves on generated keys, against their definition, alone and in packs.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "particlebench/in_place.hpp"
#include "particlebench/math.hpp"
#include "random.hpp"

struct CurvePoint {
  float time, value;
};
PARTICLEBENCH_FIELDS(CurvePoint, time, value);

namespace particlebench::test {
namespace {

float by_definition(const std::vector<Curve::Key>& keys, float time) {
  const auto next = std::ranges::upper_bound(keys, time, {}, &Curve::Key::time);
  if (next == keys.begin()) return next->value;
  const Curve::Key last = *(next - 1);
  if (next == keys.end()) return last.value;
  return last.value + (next->value - last.value) * (time - last.time) / (next->time - last.time);
}

TEST(Curve, FollowsItsDefinitionWhereverKeysShareATime) {
  Random random(5);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Curve::Key> keys;
    for (float time = 0; keys.size() <= trial % Curve::max_keys;
         time += static_cast<float>(random.below(3)))
      keys.emplace_back(time, static_cast<float>(random.below(100)));
    const Curve curve(keys);
    std::vector<CurvePoint> points;
    for (int half = -2; half < 32; ++half) points.push_back({static_cast<float>(half) / 2, -1});
    points.resize(update_in_place(points, simd([&](auto& p) {
                                    p.value = curve(p.time);
                                    return true;
                                  })));
    for (const CurvePoint point : points) {
      ASSERT_NEAR(point.value, by_definition(keys, point.time), 1e-4)
          << trial << " at " << point.time;
      ASSERT_NEAR(curve(point.time), point.value, 1e-4);
    }
  }
}

}  // namespace
}  // namespace particlebench::test
