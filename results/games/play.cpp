// Times games' cold frames at each step of a port, with none of the harness. Each has 200 emitters
// of about 50 particles. With a container for each, a tenth are paused and a fifth hidden.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <particlebench/containers/soa_emitters.hpp>
#include <particlebench/in_place.hpp>
#include <random>
#include <vector>

#include "../../examples/current_code/embers_port.hpp"
#include "snow.hpp"

namespace {

namespace pb = particlebench;

constexpr std::size_t emitter_count = 200;
constexpr float dt = 1.0F / 60;
constexpr int warm_up_frames = 1200;
constexpr int timed_frames = 600;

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
class Game {
  using Particle = typename Port::Particle;
  using Emitter = typename Port::Emitter;
  using Vertex = typename Port::Vertex;

 public:
  enum Step : std::uint8_t { today, vector, read_ahead, in_place, pool, steps };

  explicit Game(std::size_t containers) : before_(containers) {
    for (auto& arrays : arrays_) arrays.resize(containers);
    for (std::size_t i = 0; i < containers; ++i) {
      const Emitter emitter = Port::emitter(dice_);
      effects_.push_back({emitter, pool_.create(emitter), dice_.uniform(0, 1)});
    }
  }

  void play(const char* name) {
    std::array<std::vector<double>, steps> times;
    for (int frame = -warm_up_frames; frame < timed_frames; ++frame) {
      prepare(frame + warm_up_frames);
      std::array<std::size_t, steps> drawn{};
      for (const Step step : {today, vector, read_ahead, in_place, pool}) {
        if (frame >= 0) use_the_caches();
        const auto start = std::chrono::steady_clock::now();
        drawn[step] = step == today  ? frame_today()
                      : step == pool ? frame_in_pool()
                                     : frame_in_arrays(step);
        const std::chrono::duration<double, std::micro> took =
            std::chrono::steady_clock::now() - start;
        if (frame >= 0) times[step].push_back(took.count());
        if (drawn[step] != drawn[today]) std::abort();
      }
    }
    std::printf("%s", name);
    for (const std::vector<double>& own : times) std::printf(",%.1f", quiet_median(own));
    std::puts("");
  }

 private:
  struct Effect {
    Emitter emitter;
    pb::Instance handle;
    float owed;
    bool paused = false;
    bool hidden = false;
    std::vector<Particle> newborns{};
  };

  void prepare(std::size_t frame) {
    const std::size_t sharers = emitter_count / effects_.size();
    for (Effect& effect : effects_) {
      if (sharers == 1 && frame++ % 120 == 0) {
        effect.paused = dice_.uniform(0, 1) < 0.1F;
        effect.hidden = dice_.uniform(0, 1) < 0.2F;
      }
      effect.newborns.clear();
      if (!effect.paused) effect.owed += 20 * dt * static_cast<float>(sharers);
      while (effect.owed >= 1) {
        effect.owed -= 1;
        dice_.lifespan = dice_.uniform(0, 5);
        effect.newborns.push_back(Port::spawn(dice_, effect.emitter));
      }
    }
  }

  std::size_t frame_today() {
    std::size_t drawn = 0;
    for (std::size_t i = 0; i < effects_.size(); ++i) {
      const Effect& effect = effects_[i];
      for (const Particle& newborn : effect.newborns) before_[i].spawn(newborn);
      if (!effect.paused) before_[i].update(effect.emitter, dt);
      if (!effect.hidden)
        drawn += before_[i].draw(effect.emitter, std::span(vertices_).subspan(drawn));
    }
    return drawn;
  }

  std::size_t frame_in_arrays(Step step) {
    auto& arrays = arrays_[step - vector];
    std::size_t drawn = 0;
    for (std::size_t i = 0; i < effects_.size(); ++i) {
      if (step != vector && i + 2 < arrays.size()) pb::read_ahead(arrays[i + 2]);
      const Effect& effect = effects_[i];
      std::vector<Particle>& own = arrays[i];
      for (const Particle& newborn : effect.newborns) own.push_back(newborn);
      const auto advance = [&](auto kernel, auto draw) {
        const auto room = std::span(vertices_).subspan(drawn);
        if (effect.paused) return effect.hidden ? 0 : pb::draw_in_place(own, draw, room);
        own.resize(effect.hidden ? pb::update_in_place(own, kernel)
                                 : pb::update_and_draw_in_place(own, kernel, draw, room));
        return effect.hidden ? 0 : own.size();
      };
      const auto kernel = [&](auto& p) { return Port::update(p, effect.emitter, dt); };
      const auto draw = [&](const auto& p, auto& vertex) { Port::draw(p, effect.emitter, vertex); };
      drawn += step == in_place ? advance(pb::simd(kernel), pb::simd(draw)) : advance(kernel, draw);
    }
    return drawn;
  }

  std::size_t frame_in_pool() {
    for (const Effect& effect : effects_) {
      for (const Particle& newborn : effect.newborns) pool_.spawn(effect.handle, newborn);
      pool_.set_paused(effect.handle, effect.paused);
      pool_.set_hidden(effect.handle, effect.hidden);
    }
    return pool_.update_and_draw(
        pb::simd([](auto& p, const Emitter& emitter) { return Port::update(p, emitter, dt); }),
        pb::simd([](const auto& p, const Emitter& emitter, auto& vertex) {
          Port::draw(p, emitter, vertex);
        }),
        vertices_);
  }

  Dice dice_;
  std::vector<Effect> effects_;
  std::vector<Before> before_;
  std::array<std::vector<std::vector<Particle>>, 3> arrays_;  // for each step that has them
  pb::SoaEmitters<Particle, Emitter> pool_;
  std::vector<Vertex> vertices_ = std::vector<Vertex>(100 * emitter_count);
};

}  // namespace

int main() {
  std::puts("model,current,swap-vector,vector-read-ahead,vector-simd,soa-emitters");
  Game<Embers, EmbersPort>(emitter_count).play("embers");
  Game<Snow, SnowPort>(emitter_count).play("snow");
  Game<Snow, SnowPort>(1).play("blizzard");
}
