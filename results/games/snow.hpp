// A second small game: each cloud has an array for each field, and a loop for each step.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <particlebench/fields.hpp>
#include <particlebench/math.hpp>
#include <span>
#include <vector>

struct Cloud {
  float gust, floor;
};

struct Flake {
  float x, y, z, fall, phase, sway, left, fade, size, melt;
};

struct FlakeVertex {
  float x, y, z, size, alpha;
};

class Snow {
 public:
  void spawn(const Flake& p) {
    const std::array values{p.x, p.y, p.z, p.fall, p.phase, p.sway, p.left, p.fade, p.size, p.melt};
    for (std::size_t field = 0; field < fields; ++field) of_[field].push_back(values[field]);
  }

  std::size_t size() const { return of_[x].size(); }

  void update(const Cloud& cloud, float dt) {
    for (float& time : of_[left]) time -= dt;
    for (std::size_t i = size(); i-- != 0;) {
      if (of_[left][i] > 0) continue;
      for (std::vector<float>& field : of_) {
        field[i] = field.back();
        field.pop_back();
      }
    }
    const std::size_t count = size();
    for (float& turn : of_[phase]) turn += 2 * dt;
    for (std::size_t i = 0; i < count; ++i)
      of_[x][i] += (cloud.gust + std::sin(of_[phase][i]) * of_[sway][i]) * dt;
    for (std::size_t i = 0; i < count; ++i)
      of_[y][i] = std::fmax(of_[y][i] - of_[fall][i] * dt, cloud.floor);
    for (std::size_t i = 0; i < count; ++i) of_[width][i] -= of_[melt][i] * dt;
  }

  std::size_t draw(const Cloud& /*cloud*/, std::span<FlakeVertex> vertices) const {
    for (std::size_t i = 0; i < size(); ++i)
      vertices[i] = {of_[x][i], of_[y][i], of_[z][i], of_[width][i], of_[left][i] * of_[fade][i]};
    return size();
  }

 private:
  enum Field : std::uint8_t { x, y, z, fall, phase, sway, left, fade, width, melt, fields };
  std::array<std::vector<float>, fields> of_;
};

PARTICLEBENCH_FIELDS(Flake, x, y, z, fall, phase, sway, left, fade, size, melt);
PARTICLEBENCH_FIELDS(FlakeVertex, x, y, z, size, alpha);

struct SnowPort {
  using Particle = Flake;
  using Vertex = FlakeVertex;
  using Emitter = Cloud;
  static constexpr bool simd = true;

  PARTICLEBENCH_INLINE static auto update(auto& p, const Cloud& cloud, float dt) {
    p.phase += 2 * dt;
    p.x += (cloud.gust + particlebench::sin(p.phase) * p.sway) * dt;
    p.y = particlebench::max(p.y - p.fall * dt, cloud.floor);
    p.size -= p.melt * dt;
    return (p.left -= dt) > 0;
  }

  PARTICLEBENCH_INLINE static void draw(const auto& p, const Cloud& /*cloud*/, auto& vertex) {
    vertex.x = p.x;
    vertex.y = p.y;
    vertex.z = p.z;
    vertex.size = p.size;
    vertex.alpha = p.left * p.fade;
  }

  static Cloud emitter(auto& random) { return {random.uniform(-1, 1), random.uniform(0, 2)}; }

  static Flake spawn(auto& random, const Cloud& /*cloud*/) {
    return {random.uniform(-9, 9),
            8,
            random.uniform(-9, 9),
            random.uniform(1, 3),
            random.uniform(0, 6.28F),
            random.uniform(0, 1),
            random.lifespan,
            1 / (random.lifespan + 0.01F),
            0.3F,
            random.uniform(0, 0.05F)};
  }
};
