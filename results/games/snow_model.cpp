#include <particlebench/bench/model.hpp>

#include "snow.hpp"

struct SnowModel : SnowPort {
  using Current = Snow;
};

// The same game with one cloud, and so one array.
struct BlizzardModel {
  using Particle = Flake;
  using Vertex = FlakeVertex;
  static constexpr bool simd = true;
  static constexpr bool one_array = true;
  static constexpr Cloud cloud{0.5F, 1};

  static Flake spawn(auto& random) { return SnowPort::spawn(random, cloud); }
  PARTICLEBENCH_INLINE static auto update(auto& p, float dt) {
    return SnowPort::update(p, cloud, dt);
  }
  PARTICLEBENCH_INLINE static void draw(const auto& p, auto& vertex) {
    SnowPort::draw(p, cloud, vertex);
  }

  struct Current : Snow {
    void update(float dt) { Snow::update(cloud, dt); }
    std::size_t draw(std::span<FlakeVertex> vertices) const { return Snow::draw(cloud, vertices); }
  };
};

PARTICLEBENCH_MODEL(SnowModel, "snow");
PARTICLEBENCH_MODEL(BlizzardModel, "blizzard");
