// Plays a generated kernel and draw in a SIMD container and in a plain loop.
#pragma once

#ifndef PARTICLEBENCH_NO_TBB
#define PARTICLEBENCH_NO_TBB
#endif

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <span>
#include <vector>

#include "game/own_threads.hpp"
#include "particlebench/containers/bitmap_pool_simd.hpp"
#include "particlebench/containers/soa_emitters.hpp"
#include "particlebench/containers/soa_ordered.hpp"
#include "particlebench/containers/soa_parallel.hpp"
#include "particlebench/in_place.hpp"
#include "particlebench/math.hpp"

namespace pb = particlebench;

struct Vec2 {
  float x, y;
};
struct Angle {
  int degrees;
};
// It traps if it is given a lane that a lone particle would have kept from it.
inline Angle operator/(Angle angle, int parts) { return {angle.degrees / parts + 200}; }

// An engine's generic helper, with an overload for one type.
template <class T>
T halfway(T value) {
  return value;
}
inline Angle halfway(Angle angle) { return {angle.degrees / 2 + 1000}; }

enum class Shape : std::int8_t { ring = -2, disc, streak = 7 };
inline constexpr Shape shapes[]{Shape::disc, Shape::ring, Shape::streak};

struct Tail {
  float width;
  Vec2 ends[2];
};

struct Drop {
  Vec2 pos, vel;
  float size;
  int id, level;
  std::uint32_t seed;
  Angle heading;
  std::uint8_t frame;
  bool wet;
  float mass;
  long* hits;
  Shape shape;
  Tail tail;
};
struct Dot {
  int id;
  Vec2 pos;
  float size;
};
PARTICLEBENCH_FIELDS(Vec2, x, y);
PARTICLEBENCH_FIELDS(Angle, degrees);
PARTICLEBENCH_FIELDS(Tail, ends, width);
PARTICLEBENCH_FIELDS(Drop, pos, vel, size, id, level, seed, heading, frame, wet, shape, tail);
PARTICLEBENCH_FIELDS(Dot, id, pos, size);

struct World {
  int frame = 0;
  long calls = 0;
  bool rains = false;
  const float* ground = nullptr;
  std::vector<float> gusts{1, 2, 4};
  pb::Bounds box;
  Tail tail{3, {{1, 2}, {4, 5}}};
};
inline World world;

inline thread_local float this_threads_step = 0;

// Counts for_each_if's calls, unless the check repeats them.
inline std::atomic<long> ordinary_calls = 0;
inline int note_call() {
  if (!pb::detail::checks_packs) ++ordinary_calls;
  return 1;
}

inline bool splash() { return ++world.calls < 0; }

// Each way has spawn, for_each, and update_and_draw, which returns how many vertices it wrote.
template <class... Order>
struct Array {
  void spawn(const Drop& drop) { all.push_back(drop); }
  void for_each(auto visit) const { std::for_each(all.begin(), all.end(), visit); }
  std::size_t update_and_draw(auto kernel, auto draw, std::span<Dot> dots) {
    all.resize(pb::update_and_draw_in_place(Order{}..., all, kernel, draw, dots));
    return all.size();
  }
  std::vector<Drop> all;
};
using InPlace = Array<>;
using InOrder = Array<pb::KeepOrder>;

struct Parallel : pb::SoaParallel<Drop> {
  Parallel() : SoaParallel(pb::test::own_threads(3), 100) {}
};

struct Pool : pb::SoaEmitters<Drop> {
  Pool() {
    set_jobs(pb::test::own_threads(3));
    for (pb::Instance& emitter : emitters) emitter = create();
  }
  void spawn(const Drop& drop) { SoaEmitters::spawn(emitters[drop.id % 5], drop); }
  pb::Instance emitters[5];
};

struct PlainLoop : Array<> {
  std::size_t update_and_draw(const std::function<bool(Drop&)>& kernel,
                              const std::function<void(const Drop&, Dot&)>& draw,
                              std::span<Dot> dots) {
    std::vector<Drop> survivors;
    for (Drop& drop : all) {
      if (!kernel(drop)) continue;
      draw(drop, dots[survivors.size()] = {});
      survivors.push_back(drop);
    }
    all = survivors;
    return all.size();
  }
};

// Every number that a frame leaves, in the order of the particles' ids.
using Numbers = std::vector<std::vector<double>>;

struct AnyWay {
  std::function<void(const Drop&)> spawn;
  std::function<std::size_t(std::span<Dot>)> frame;
  std::function<void(const std::function<void(const Drop&)>&)> for_each;
};

inline Numbers play(const AnyWay& way) {
  static constexpr float floor = -3;
  world = {};
  ordinary_calls = 0;
  this_threads_step = 1;
  Numbers numbers;
  std::vector<Dot> dots(4000);
  int id = 0;
  for (const int births : {2500, 0, 300, 0, 0, 7, 0, 0}) {
    for (int i = 0; i < births; ++i, ++id) {
      const auto any = [id](int salt, int most) {
        return static_cast<int>(pb::hash(id * 8 + salt) % static_cast<unsigned>(2 * most + 1)) -
               most;
      };
      const auto real = [&](int salt, int most) { return static_cast<float>(any(salt, most)); };
      way.spawn({{real(0, 40), real(1, 32)},
                 {real(2, 4), real(3, 4)},
                 1,
                 id,
                 any(4, 5),
                 pb::hash(id),
                 {any(5, 180)},
                 static_cast<std::uint8_t>(id),
                 false,
                 1,
                 &world.calls,
                 shapes[id % 3],
                 {}});
    }
    world.rains = world.frame % 3 != 2;
    world.ground = world.frame == 3 ? &floor : nullptr;
    const auto first = static_cast<std::ptrdiff_t>(numbers.size());
    const auto note = [&](auto... each) { numbers.push_back({static_cast<double>(each)...}); };
    for (const Dot& v : std::span(dots).first(way.frame(dots)))
      note(v.id, v.pos.x, v.pos.y, v.size);
    way.for_each([&](const Drop& p) {
      note(p.id, p.pos.x, p.pos.y, p.vel.x, p.vel.y, p.size, p.level, p.seed, p.heading.degrees,
           p.frame, p.wet, p.mass, p.shape, p.tail.width, p.tail.ends[0].x, p.tail.ends[0].y,
           p.tail.ends[1].x, p.tail.ends[1].y);
    });
    std::sort(numbers.begin() + first, numbers.end());
    note(world.calls, ordinary_calls.load(), world.box.high[1], world.box.low[0], world.box.low[1],
         world.box.high[0], world.box.high[2]);
    ++world.frame;
  }
  return numbers;
}

template <class Way>
Numbers play(auto kernel, auto draw) {
  Way way;
  return play(
      {[&](const Drop& drop) { way.spawn(drop); },
       [&](std::span<Dot> dots) { return way.update_and_draw(kernel, draw, dots); },
       [&](const std::function<void(const Drop&)>& visit) { way.for_each(std::cref(visit)); }});
}

// Returns 1 if it went wrong.
template <class Way>
int try_kernel(int seed, auto kernel, auto draw) {
  if (play<Way>(kernel, draw) == play<PlainLoop>(std::function<bool(Drop&)>(kernel),
                                                 std::function<void(const Drop&, Dot&)>(draw)))
    return 0;
  std::printf("seed %d is wrong\n", seed);
  return 1;
}
