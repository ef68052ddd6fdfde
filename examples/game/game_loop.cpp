// Plays twenty moving torches in three ways, checks that all draw the same, and times them.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <particlebench/containers/soa_emitters.hpp>
#include <particlebench/in_place.hpp>
#include <particlebench/sort.hpp>
#include <span>
#include <string>
#include <vector>

#include "effect.hpp"

namespace {

constexpr std::size_t torches = 20;
constexpr float dt = 1.0F / 60;

// Each way has torch(i), spawn(i, spark), and frame(quads), which returns how many it wrote.
struct PlainLoop {
  Torch& torch(std::size_t i) { return all[i]; }
  void spawn(std::size_t i, const Spark& spark) { sparks[i].push_back(spark); }

  std::size_t frame(std::span<Quad> quads) {
    std::size_t written = 0;
    for (std::size_t i = 0; i < torches; ++i) {
      for (std::size_t at = sparks[i].size(); at-- != 0;) {
        if (move_spark(sparks[i][at], all[i], dt)) {
          draw_spark(sparks[i][at], all[i], quads[written++]);
        } else {
          sparks[i][at] = sparks[i].back();
          sparks[i].pop_back();
        }
      }
    }
    return written;
  }

  Torch all[torches]{};
  std::vector<Spark> sparks[torches];
};

// The same vectors, with SIMD.
struct InPlace : PlainLoop {
  static auto kernel(Torch& torch) {
    return pb::simd([&torch](auto& p) { return move_spark(p, torch, dt); });
  }
  static auto draw(const Torch& torch) {
    return pb::simd([&torch](const auto& p, auto& quad) { draw_spark(p, torch, quad); });
  }

  std::size_t frame(std::span<Quad> quads) {
    std::size_t written = 0;
    for (std::size_t i = 0; i < torches; ++i) {
      sparks[i].resize(pb::update_and_draw_in_place(sparks[i], kernel(all[i]), draw(all[i]),
                                                    quads.subspan(written)));
      written += sparks[i].size();
    }
    return written;
  }
};

struct OnePool {
  static constexpr auto kernel =
      pb::simd([](auto& p, Torch& own) { return move_spark(p, own, dt); });
  static constexpr auto draw =
      pb::simd([](const auto& p, const Torch& own, auto& quad) { draw_spark(p, own, quad); });

  OnePool() {
    for (pb::Instance& handle : handles) handle = pool.create();
  }
  Torch& torch(std::size_t i) { return pool.emitter(handles[i]); }
  void spawn(std::size_t i, const Spark& spark) { pool.spawn(handles[i], spark); }

  std::size_t frame(std::span<Quad> quads) { return pool.update_and_draw(kernel, draw, quads); }

  pb::SoaEmitters<Spark, Torch> pool;
  pb::Instance handles[torches];
};

template <class Way>
class Scene {
 public:
  explicit Scene(const Effect& effect) : effect_(&effect), unsorted_(4000), upload_(4000) {}

  // Returns the seconds that it took.
  double play(int frames) {
    const auto start = std::chrono::steady_clock::now();
    for (; frames != 0; --frames) frame();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  std::size_t size() const { return drawn_; }

  // A sum, since quads of equal depth may come in any order.
  std::uint64_t picture() {
    std::uint64_t sum = 0;
    for (const Quad& quad : std::span(upload_).first(drawn_)) sum += hash_of(quad);
    for (std::size_t i = 0; i < torches; ++i) sum += hash_of(way_.torch(i).bounds);
    return sum;
  }

 private:
  void frame() {
    time_ += dt;
    for (std::size_t i = 0; i < torches; ++i) {
      const float angle = time_ / 2 + static_cast<float>(i);
      const Vec3 origin{5 * pb::cos(angle), 1, 5 * pb::sin(angle)};
      way_.torch(i) = {origin, effect_, {}};
      way_.spawn(i, {.pos = origin,
                     .vel = {random(-1, 1), random(2, 4), random(-1, 1)},
                     .age = 0,
                     .life = random(1.5F, 2.5F),
                     .angle = 0,
                     .spin = random(-3, 3),
                     .seed = ++seed_});
    }
    const auto furthest_first = [](const Quad& quad) { return -quad.corners[0].pos.z; };
    drawn_ =
        sorter_.sort(std::span(unsorted_).first(way_.frame(unsorted_)), furthest_first, upload_);
  }

  float random(float low, float high) { return pb::lerp(low, high, pb::random(++seed_)); }

  template <class T>
  static std::uint32_t hash_of(const T& object) {
    std::uint32_t words[sizeof(T) / 4];
    std::memcpy(words, &object, sizeof words);
    std::uint32_t hash = 0;
    for (const std::uint32_t word : words) hash = pb::hash(hash ^ word);
    return hash;
  }

  Way way_;
  const Effect* effect_;
  pb::Sorter sorter_;
  std::vector<Quad> unsorted_;
  std::vector<Quad> upload_;  // stands for the GPU's buffer
  std::size_t drawn_ = 0;
  float time_ = 0;
  std::uint32_t seed_ = 0;
};

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

}  // namespace

int main(int count, char** arguments) {
  const std::string source = __FILE__;
  const std::string beside_it = source.substr(0, source.rfind("game_loop.cpp")) + "torch.txt";
  std::ifstream file(count > 1 ? arguments[1] : beside_it);
  const Effect effect = load_effect(file);
  if (!file) {
    std::puts("usage: game [EFFECT], a file like torch.txt");
    return 2;
  }

  Scene<PlainLoop> plain(effect);
  Scene<InPlace> in_place(effect);
  Scene<OnePool> pool(effect);
  plain.play(150);
  in_place.play(150);
  pool.play(150);

  // They take turns, so that a busy machine slows them all.
  constexpr int frames = 5;
  std::vector<double> times, in_place_gains, pool_gains;
  bool same = true;
  for (int turn = 0; turn < 61; ++turn) {
    times.push_back(plain.play(frames));
    in_place_gains.push_back(times.back() / in_place.play(frames));
    pool_gains.push_back(times.back() / pool.play(frames));
    same = same && plain.picture() == in_place.picture() && plain.picture() == pool.picture();
  }

  std::printf("%zu sparks; the three ways drew %s\n", plain.size(),
              same ? "the same vertices" : "different vertices (is -ffp-contract=off set?)");
  std::printf("plain loop: %.1f us a frame. On %s, in place: %.2fx as fast; one pool: %.2fx\n",
              median(times) / frames * 1e6, pb::simd_target_name(), median(in_place_gains),
              median(pool_gains));
  return same ? 0 : 1;
}
