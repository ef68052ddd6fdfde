// Models that are unusual or wrong. Each is built for only a few containers.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <list>
#include <random>
#include <utility>

#include "particlebench/bench/model.hpp"
#include "particlebench/containers/soa_emitters.hpp"
#include "particlebench/containers/soa_simd.hpp"
#include "particlebench/containers/swap_vector.hpp"

namespace awkward {

using particlebench::bench::Birth;

// 19 bytes of fields in 24, with no field list.
struct Padded {
  bool bounced;
  float left;
  const char* texture;
  std::uint16_t generation;
  float y;
};

struct Counted {
  std::int32_t frames_left;
  float y;
};

}  // namespace awkward

PARTICLEBENCH_FIELDS(awkward::Counted, frames_left, y);

namespace awkward {

struct PlainIf {
  using Particle = Padded;

  static Padded spawn(Birth& birth) {
    static std::random_device noise;
    Padded p;
    std::memset(&p, static_cast<int>(noise()), sizeof p);
    p.bounced = false;
    p.left = birth.lifespan;
    p.texture = "at an address of its own";
    p.generation = 0;
    p.y = birth.uniform();
    return p;
  }

  static bool update(Padded& p, float dt) {
    if (p.y < 0.5F) p.bounced = true;
    return (p.left -= dt) > 0;
  }
};

enum class Way : std::uint8_t {
  outlives,
  has_children,
  never_dies,
  multiplies,
  crashes,
  counts_its_calls,
  seeds_itself,
  differs_in_packs,
  has_side_effects,
  is_slow
};

// Whatever it was offered, it gets 100 updates.
template <Way How>
struct Model {
  using Particle = Counted;
  using Vertex = Counted;
  static constexpr bool simd = How == Way::has_children || How == Way::differs_in_packs;

  static Counted spawn(Birth& /*birth*/) {
    return {100, How == Way::seeds_itself ? static_cast<float>(std::random_device()()) : 0};
  }

  static auto update(auto& p, float /*dt*/) {
    if constexpr (How == Way::is_slow) {
      for (int i = 0; i < 1000; ++i) particlebench::bench::observe(i);
    }
    if constexpr (How == Way::crashes) std::abort();
    if constexpr (How == Way::counts_its_calls) p.y += static_cast<float>(calls++);
    if constexpr (How != Way::never_dies) --p.frames_left;
    return p.frames_left > 0;
  }

  static void draw(const auto& p, auto& vertex) {
    if constexpr (How == Way::has_side_effects) ++calls;
    vertex.y = How == Way::differs_in_packs ? p.y + sizeof(p.y) : p.y;
  }

  static void on_death(const Counted& dead, auto emit) {
    const int children =
        How == Way::multiplies || (How == Way::has_children && dead.y == 0) ? 3 : 0;
    for (int i = 0; i < children; ++i) emit({10, 1});
  }

  static inline int calls = 0;
};

struct Walks {
  using Particle = Counted;
  using Vertex = Counted;
  static constexpr bool simd = true;
  struct Emitter {
    std::int32_t moves;
    float y;
  };

  static Emitter emitter(Birth& birth) { return {0, birth.uniform()}; }
  static void move(Emitter& emitter, float /*dt*/) { emitter.moves = emitter.moves % 12 + 1; }
  static Counted spawn(Birth& /*birth*/, const Emitter& emitter) { return {emitter.moves, 0}; }
  static auto update(auto& p, const Emitter& emitter, float /*dt*/) {
    p.y += emitter.y;
    return --p.frames_left > 0;
  }
  static void draw(const auto& p, const Emitter& emitter, auto& vertex) {
    vertex.y = p.y * static_cast<float>(emitter.moves);
  }
  static void on_death(const Counted& dead, const Emitter& emitter, auto emit) {
    for (int i = 0; dead.y >= 0 && i < emitter.moves; ++i) emit({1, -10});
  }
  static float depth(const Counted& vertex) { return vertex.y; }
};

// No order can satisfy it.
struct FickleDepth : Model<Way::outlives> {
  static float depth(const Counted& /*vertex*/) { return static_cast<float>(++calls % 3); }
};

template <class P>
struct DrawsBlanks : particlebench::SwapVector<P> {
  std::size_t update_and_draw(auto kernel, auto /*draw*/, auto&& vertices, auto on_death) {
    const auto blank = [](const P& /*particle*/, Counted& vertex) { vertex.y = -1; };
    return particlebench::SwapVector<P>::update_and_draw(kernel, blank, vertices, on_death);
  }
};

struct Drop {
  float y, left;
};

enum class Slip : std::uint8_t { other_rounding, slower, lives_longer };

// Its game keeps the newest first, and may differ from the model.
template <Slip Fault>
struct Ported {
  using Particle = Drop;
  using Vertex = Counted;

  static Drop spawn(Birth& birth) { return {birth.uniform(5, 9), birth.lifespan}; }
  static bool update(Drop& p, float dt) { return p.y -= dt, (p.left -= dt) > 0; }
  static void draw(const Drop& p, Counted& vertex) { vertex = {7, p.y}; }

  struct Current {
    void spawn(const Drop& newborn) { all.push_front(newborn); }
    void update(float dt) {
      const float speed = Fault == Slip::slower           ? 0.9F
                          : Fault == Slip::other_rounding ? 1.00001F
                                                          : 1;
      for (Drop& p : all) {
        p.y -= speed * dt;
        p.left -= dt;
      }
      all.remove_if([](Drop p) { return p.left <= (Fault == Slip::lives_longer ? -0.2F : 0); });
    }
    std::size_t draw(std::span<Counted> vertices) {  // NOLINT: a game's need not be const
      std::size_t count = 0;
      for (const Drop& p : all) {
        if (count < vertices.size()) vertices[count++] = {7, p.y};
      }
      return count;
    }
    std::size_t size() const { return all.size(); }

    std::list<Drop> all;
  };
};

struct InOneArray : Ported<Slip::other_rounding> {
  static constexpr bool one_array = true;
};

template <class P>
using WalkingEmitters = particlebench::SoaEmitters<P, const Walks::Emitter*>;

}  // namespace awkward

using awkward::Way;

PARTICLEBENCH_MODEL(awkward::PlainIf, "plain-if");
PARTICLEBENCH_MODEL_IN(awkward::PlainIf, particlebench::SoaSimd, "soa-simd");
PARTICLEBENCH_MODEL(awkward::Model<Way::outlives>, "outlives");
PARTICLEBENCH_MODEL_IN(awkward::Model<Way::outlives>, particlebench::SoaSimd, "soa-simd");
PARTICLEBENCH_MODEL(awkward::Model<Way::has_children>, "has-children");
PARTICLEBENCH_MODEL_IN(awkward::Model<Way::has_children>, particlebench::SoaSimd, "soa-simd");
PARTICLEBENCH_MODEL(awkward::Model<Way::differs_in_packs>, "differs-in-packs");
PARTICLEBENCH_MODEL_IN(awkward::Model<Way::differs_in_packs>, particlebench::SoaSimd, "soa-simd");
PARTICLEBENCH_MODEL(awkward::Model<Way::has_side_effects>, "has-side-effects");
PARTICLEBENCH_MODEL_IN(awkward::Model<Way::has_side_effects>, particlebench::SoaSimd, "soa-simd");
PARTICLEBENCH_MODEL_IN(awkward::Model<Way::has_side_effects>, awkward::DrawsBlanks,
                       "stable-vector");
PARTICLEBENCH_MODEL(awkward::Walks, "walks");
PARTICLEBENCH_MODEL_IN(awkward::Walks, awkward::WalkingEmitters, "soa-emitters");
PARTICLEBENCH_MODEL(awkward::Model<Way::is_slow>, "is-slow");
PARTICLEBENCH_MODEL(awkward::FickleDepth, "fickle-depth");
PARTICLEBENCH_MODEL(awkward::Model<Way::never_dies>, "never-dies");
PARTICLEBENCH_MODEL(awkward::Model<Way::multiplies>, "multiplies");
PARTICLEBENCH_MODEL(awkward::Model<Way::crashes>, "crashes");
PARTICLEBENCH_MODEL(awkward::Model<Way::counts_its_calls>, "counts-its-calls");
PARTICLEBENCH_MODEL(awkward::Model<Way::seeds_itself>, "seeds-itself");
PARTICLEBENCH_MODEL(awkward::Ported<awkward::Slip::other_rounding>, "ported");
PARTICLEBENCH_MODEL(awkward::InOneArray, "ported-one-array");
PARTICLEBENCH_MODEL(awkward::Ported<awkward::Slip::slower>, "ported-slower");
PARTICLEBENCH_MODEL(awkward::Ported<awkward::Slip::lives_longer>, "ported-lives-longer");
