// Times what no sweep covers: math.hpp against the C library, Baked against Curves, Sorter against
// std::sort, helpers and for_each_if in a kernel, and ways of running jobs. Each figure is the
// median of paired ratios.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "particlebench/containers/soa_emitters.hpp"
#include "particlebench/containers/soa_parallel.hpp"
#include "particlebench/in_place.hpp"
#include "particlebench/math.hpp"
#include "particlebench/sort.hpp"

namespace pb = particlebench;

struct Rgba {
  float r, g, b, a;
};
struct Item {
  float x, y;
  Rgba out;
};
PARTICLEBENCH_FIELDS(Rgba, r, g, b, a);
PARTICLEBENCH_FIELDS(Item, x, y, out);

struct Vec3 {
  float x, y, z;
};
struct Debris {
  Vec3 pos, vel;
  float age, size;
  std::uint32_t seed;
};
PARTICLEBENCH_FIELDS(Vec3, x, y, z);
PARTICLEBENCH_FIELDS(Debris, pos, vel, age, size, seed);

namespace {

using Work = std::function<void()>;

// `before` is not timed.
void compare(const char* what, const Work& ours, const Work& rival, const Work& before = [] {}) {
  const auto seconds = [&](const Work& work) {
    before();
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  std::vector<double> ratios(201);
  for (double& ratio : ratios) {
    ratio = seconds(rival);
    ratio /= seconds(ours);
  }
  std::ranges::sort(ratios);
  std::printf("%s,%.2f\n", what, ratios[ratios.size() / 2]);
}

template <class C>
C filled(C items, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) items.spawn({pb::random(i), pb::random(~i) * 4, {}});
  return items;
}

#define SWIRL(p, turn)                                                      \
  p.out.r = p.out.r * 0.5F + pb::sin(p.x * (turn)) * pb::cos(p.y * (turn)); \
  p.out.g = p.out.g * 0.5F + pb::exp(-p.x * (turn)) * pb::sqrt(p.y)

PARTICLEBENCH_INLINE void swirl(auto& p, float turn) { SWIRL(p, turn); }

void compare_kernels() {
  auto packed = filled(pb::SoaSimd<Item>(), 2500);
  const auto in_packs = [&](auto change) {
    return [&packed, change] {
      packed.update(pb::simd([&](auto& p) {
        change(p);
        return true;
      }));
    };
  };
  std::vector<Item> lone;
  packed.for_each([&](const Item& item) { lone.push_back(item); });
  const auto alone = [&](auto function) {
    return [&lone, function] {
      for (Item& item : lone) item.out.r = function(item.x, item.y);
    };
  };
  compare("atan2 against the C library", in_packs([](auto& p) { p.out.r = pb::atan2(p.x, p.y); }),
          alone([](float x, float y) { return std::atan2(x, y); }));
  compare("exp against the C library", in_packs([](auto& p) { p.out.r = pb::exp(p.y); }),
          alone([](float /*x*/, float y) { return std::exp(y); }));
  compare("log against the C library", in_packs([](auto& p) { p.out.r = pb::log(p.y); }),
          alone([](float /*x*/, float y) { return std::log(y); }));
  compare("pow against the C library", in_packs([](auto& p) { p.out.r = pb::pow(p.x, p.y); }),
          alone([](float x, float y) { return std::pow(x, y); }));

  compare("a kernel with marked helpers against one written out",
          in_packs([](auto& p) { swirl(p, 2), swirl(p, 3); }), in_packs([](auto& p) {
            SWIRL(p, 2.0F);
            SWIRL(p, 3.0F);
          }));

  const std::vector<pb::Curve> curves(4, {0.0F, 1.0F, 0.9F, 0.4F, 0.0F});
  const pb::Baked<Rgba> ramp(64, [&](float t) { return Rgba{curves[0](t), t, t * t, 1 - t}; });
  compare("a Baked gradient against four five-key Curves",
          in_packs([&](auto& p) { p.out = ramp(p.x); }), in_packs([&](auto& p) {
            p.out = {curves[0](p.x), curves[1](p.x), curves[2](p.x), curves[3](p.x)};
          }));
}

// Stands for an engine's collision code.
[[gnu::noinline]] void bounce(Vec3& pos, Vec3& vel) {
  const float ground = 0.1F * std::abs(pos.x - pos.z);
  if (pos.y >= ground) return;
  pos.y = ground;
  vel.y = 0.6F * std::abs(vel.y);
}

// A new tenth of the particles collide in each frame. The plain loop does the same work.
template <bool Collides>
void compare_collisions(const std::string& what) {
  static constexpr pb::Curve size{0.2F, 1.0F, 1.4F, 0.1F};
  const auto kernel = [](auto& p) {
    constexpr float dt = 1.0F / 60;
    const auto pull = dt / pb::sqrt(p.pos.x * p.pos.x + p.pos.y * p.pos.y + p.pos.z * p.pos.z + 1);
    p.vel -= p.pos * pull;
    p.pos += p.vel * dt;
    p.age += dt;
    p.size = size(p.age - pb::floor(p.age));
    p.seed = pb::hash(p.seed);
    if constexpr (Collides) pb::for_each_if(p.seed < UINT32_MAX / 10, bounce, p.pos, p.vel);
    return p.age < 1e9F;
  };
  std::vector<Debris> plain;
  pb::SoaSimd<Debris> soa;
  for (std::uint32_t i = 0; i < 2500; ++i) {
    plain.push_back({{pb::random(i), 1, pb::random(~i)}, {1, 2, -1}, pb::random(i * 7), 0, i});
    soa.spawn(plain.back());
  }
  std::vector<Debris> array = plain;
  const auto loop = [&] {
    for (Debris& p : plain) kernel(p);
  };
  compare((what + " in SoaSimd against a plain loop").c_str(),
          [&] { soa.update(pb::simd(kernel)); }, loop);
  compare((what + " in place against a plain loop").c_str(),
          [&] { array.resize(pb::update_in_place(array, pb::simd(kernel))); }, loop);
}

// With new keys each time, so that no branch predictor learns them.
void compare_sorts(std::size_t count, const char* exact, const char* coarse) {
  struct Vertex {
    float depth, rest[7];
  };
  std::vector<std::vector<Vertex>> runs(2500 / count, std::vector<Vertex>(count));
  std::vector<Vertex> sorted(count);
  std::uint32_t seed = 0;
  const auto shuffle = [&] {
    for (auto& run : runs) {
      for (Vertex& vertex : run) vertex.depth = pb::random(++seed);
    }
  };
  const auto on_each_run = [&](auto sort) {
    return [&runs, sort] { std::ranges::for_each(runs, sort); };
  };
  const auto key = [](const Vertex& vertex) { return vertex.depth; };
  const Work standard = on_each_run([&](std::vector<Vertex>& run) {
    std::ranges::sort(run, {}, key);
    std::ranges::copy(run, sorted.begin());
  });
  pb::Sorter sorter;
  compare(exact, on_each_run([&](auto& run) { sorter.sort(run, key, sorted); }), standard, shuffle);
  compare(coarse, on_each_run([&](auto& run) { sorter.sort_coarse(run, key, sorted); }), standard,
          shuffle);
}

// A game's particles get the threads once a frame, after a pause in which oneTBB's go to sleep.
void compare_threads() {
  constexpr std::uint32_t count = 100'000;
  const auto frame_of = [](auto& items) {
    return [&items] {
      items.update(pb::simd([](auto& p) {
        p.out = {pb::pow(p.x, p.y), pb::sin(p.y), pb::atan2(p.x, p.y), pb::exp(p.x)};
        return true;
      }));
    };
  };
  const auto pause = [] {
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
    while (std::chrono::steady_clock::now() < until) {
    }
  };
  auto single = filled(pb::SoaSimd<Item>(), count);
  auto on_tbb = filled(pb::SoaParallel<Item>(2), count);
  compare("two oneTBB threads against one; after a 5 ms pause", frame_of(on_tbb), frame_of(single),
          pause);

  std::atomic<const pb::Job*> offered = nullptr;
  const std::jthread helper([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (const pb::Job* const job = offered) {
        (*job)(1);
        offered = nullptr;
      }
    }
  });
  const pb::Jobs awake(2, [&](std::size_t /*count*/, pb::Job job) {
    offered = &job;
    job(0);
    while (offered != nullptr) {
    }
  });
  auto on_awake = filled(pb::SoaParallel<Item>(awake), count);
  compare("two awake threads against one; after a 5 ms pause", frame_of(on_awake), frame_of(single),
          pause);

  // What this machine gives two threads that share nothing.
  std::vector halves(2, filled(pb::SoaSimd<Item>(), count / 2));
  const auto apart = [&] { awake.run(2, [&](std::size_t half) { frame_of(halves[half])(); }); };
  compare("the same with a container for each thread", apart, frame_of(single), pause);

  const auto pool_of = [](std::uint32_t emitters) {
    pb::SoaEmitters<Item> pool;
    for (std::uint32_t i = 0; i < emitters; ++i) {
      const pb::Instance emitter = pool.create();
      for (std::uint32_t n = 0; n < 250; ++n)
        pool.spawn(emitter, {pb::random(n), pb::random(~n), {}});
    }
    return pool;
  };
  std::vector<Rgba> vertices(150 * 250);
  const auto draw_frame = [&](pb::SoaEmitters<Item>& pool, std::size_t first) {
    pool.update_and_draw(pb::simd([](auto& p) {
                           p.out = {pb::pow(p.x, p.y), pb::sin(p.y), p.x, p.y};
                           return true;
                         }),
                         pb::simd([](const auto& p, auto& vertex) { vertex = p.out; }),
                         std::span(vertices).subspan(first));
  };
  auto shared = pool_of(150);
  shared.set_jobs(awake);
  std::vector pools(2, pool_of(75));
  compare(
      "one SoaEmitters in two jobs against two on a thread each", [&] { draw_frame(shared, 0); },
      [&] { awake.run(2, [&](std::size_t half) { draw_frame(pools[half], half * 75 * 250); }); },
      pause);
}

}  // namespace

int main() {
  std::puts("what,times_as_fast");
  compare_kernels();
  compare_collisions<false>("a kernel with no for_each_if");
  compare_collisions<true>("for_each_if for a tenth");
  compare_sorts(2500, "sort against std::sort; 2500 vertices",
                "sort_coarse against std::sort; 2500 vertices");
  compare_sorts(25, "sort against std::sort; 25 vertices",
                "sort_coarse against std::sort; 25 vertices");
  compare_threads();
}
