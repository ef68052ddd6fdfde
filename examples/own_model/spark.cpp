// Your own particle, kernel and draw, measured in every container. Copy this file, and run:
//   scripts/bench --with examples/own_model/spark.cpp
#include <cstdint>
#include <particlebench/bench/model.hpp>

namespace pb = particlebench;

struct Vec3 {
  float x, y, z;
};

struct Spark {
  Vec3 pos, vel;
  float age, life;
  std::uint32_t colour;
  std::uint8_t children;  // not listed below: stored whole, and seen only by spawn and on_death
};

struct SparkVertex {
  Vec3 pos;
  std::uint32_t colour;
};

// The fields that update and draw use in SIMD.
PARTICLEBENCH_FIELDS(Vec3, x, y, z);
PARTICLEBENCH_FIELDS(Spark, pos, vel, age, life, colour);
PARTICLEBENCH_FIELDS(SparkVertex, pos, colour);

struct SparkModel {
  using Particle = Spark;
  using Vertex = SparkVertex;
  static constexpr bool simd = true;  // leave it out to write update and draw as plain C++

  // Not timed. Take random numbers from `birth`, so that every container gets the same sparks.
  static Spark spawn(pb::bench::Birth& birth) {
    return {.pos = {0, 1, 0},
            .vel = {birth.uniform(-4, 4), birth.uniform(0, 8), birth.uniform(-4, 4)},
            .life = birth.lifespan,
            .colour = 0xff33ccff,
            .children = static_cast<std::uint8_t>(birth.uniform() < 0.1F ? 3 : 0)};
  }

  // Returns whether it lives.
  static auto update(auto& p, float dt) {
    p.vel.y = pb::select(p.pos.y < 0.0F, 0.6F * pb::abs(p.vel.y), p.vel.y - 9.8F * dt);
    p.pos += p.vel * dt;
    p.age += dt;
    const auto alpha = pb::to_uint(pb::clamp(1.0F - p.age / p.life, 0.0F, 1.0F) * 255.0F);
    p.colour = (p.colour & 0xffffffU) | alpha << 24;
    return p.age < p.life;
  }

  // Optional, with Vertex.
  static void draw(const auto& p, auto& vertex) {
    vertex.pos = p.pos;
    vertex.colour = p.colour;
  }

  // Optional. A child is born in the next frame.
  static void on_death(const Spark& dead, auto emit) {
    for (int i = 0; i < dead.children; ++i)
      emit(
          {.pos = dead.pos, .vel = {static_cast<float>(i - 1), 3, 0}, .life = 0.5F, .colour = ~0U});
  }
};

PARTICLEBENCH_MODEL(SparkModel, "spark");
