// Times two games' cold frames before and after their ports to SoaEmitters, with none of the
// harness. Each has 200 emitters of about 50 particles, a tenth paused and a fifth hidden.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <particlebench/containers/soa_emitters.hpp>
#include <random>
#include <vector>

#include "../../examples/current_code/embers_port.hpp"
#include "snow.hpp"

namespace {

constexpr std::size_t emitter_count = 200;
constexpr float dt = 1.0F / 60;
constexpr int warm_up_frames = 3600;
constexpr int timed_frames = 2400;

struct Dice {
  float uniform(float low, float high) { return std::uniform_real_distribution(low, high)(engine); }
  std::mt19937 engine;
  float lifespan = 0;
};

// Stands for the rest of a game's frame.
void use_the_caches() {
  static std::vector<char> world(32 << 20, 1);
  for (std::size_t at = 0; at < world.size(); at += 64)
    static_cast<void>(*static_cast<volatile char*>(&world[at]));
}

// The median of the quickest run of 120 frames, since a busy host only ever adds time.
double quiet_median(std::vector<double> times) {
  double quickest = times.front();
  for (auto run = times.begin(); run != times.end(); run += 120) {
    std::nth_element(run, run + 60, run + 120);
    quickest = run == times.begin() ? run[60] : std::min(quickest, run[60]);
  }
  return quickest;
}

template <class Before, class Port>
void play(const char* name) {
  using Particle = typename Port::Particle;
  using Emitter = typename Port::Emitter;
  struct Effect {
    Emitter emitter;
    particlebench::Instance handle;
    float owed;
    bool paused = false, hidden = false, has_newborn = false;
    Particle newborn{};
  };
  Dice dice;
  std::vector<Effect> effects;
  std::vector<Before> before(emitter_count);
  particlebench::SoaEmitters<Particle, Emitter> after;
  for (std::size_t i = 0; i < emitter_count; ++i) {
    const Emitter emitter = Port::emitter(dice);
    effects.push_back({emitter, after.create(emitter), dice.uniform(0, 1)});
  }
  std::vector<typename Port::Vertex> vertices(100 * emitter_count);

  const auto frame_before = [&] {
    std::size_t drawn = 0;
    for (std::size_t i = 0; i < emitter_count; ++i) {
      const Effect& effect = effects[i];
      if (effect.has_newborn) before[i].spawn(effect.newborn);
      if (!effect.paused) before[i].update(effect.emitter, dt);
      if (!effect.hidden)
        drawn += before[i].draw(effect.emitter, std::span(vertices).subspan(drawn));
    }
    return drawn;
  };
  const auto frame_after = [&] {
    for (const Effect& effect : effects) {
      if (effect.has_newborn) after.spawn(effect.handle, effect.newborn);
      after.set_paused(effect.handle, effect.paused);
      after.set_hidden(effect.handle, effect.hidden);
    }
    return after.update_and_draw(
        particlebench::simd(
            [](auto& p, const Emitter& emitter) { return Port::update(p, emitter, dt); }),
        particlebench::simd([](const auto& p, const Emitter& emitter, auto& vertex) {
          Port::draw(p, emitter, vertex);
        }),
        vertices);
  };

  std::vector<double> times_before, times_after;
  for (int frame = -warm_up_frames; frame < timed_frames; ++frame) {
    for (std::size_t i = 0; i < emitter_count; ++i) {
      Effect& effect = effects[i];
      if ((frame + i) % 120 == 0)
        effect.paused = dice.uniform(0, 1) < 0.1F, effect.hidden = dice.uniform(0, 1) < 0.2F;
      effect.has_newborn = !effect.paused && (effect.owed += 20 * dt) >= 1;
      if (!effect.has_newborn) continue;
      effect.owed -= 1;
      dice.lifespan = dice.uniform(0, 5);
      effect.newborn = Port::spawn(dice, effect.emitter);
    }
    const auto time = [&](auto work, std::vector<double>& times) {
      if (frame >= 0) use_the_caches();
      const auto start = std::chrono::steady_clock::now();
      const std::size_t drawn = work();
      if (frame >= 0)
        times.push_back(
            std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                .count());
      return drawn;
    };
    if (time(frame_before, times_before) != time(frame_after, times_after)) std::abort();
  }
  std::printf("%s,%.1f,%.1f\n", name, quiet_median(times_before), quiet_median(times_after));
}

}  // namespace

int main() {
  std::puts("model,before_us,after_us");
  play<Embers, EmbersPort>("embers");
  play<Snow, SnowPort>("snow");
}
