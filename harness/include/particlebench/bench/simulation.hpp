// What the harness sees of a container: its type is erased here, once for a run of frames.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "particlebench/bench/particle.hpp"

namespace particlebench::bench {

enum class KernelKind : std::uint8_t { euler, collide, full, fixed };
inline constexpr std::array<std::string_view, 4> kernel_names{"euler", "collide", "full", "fixed"};

// One container's part of a frame: create it if new, spawn, update, and destroy it if spent. Where
// particles may outlive their lifespans, `destroy` means: as soon as it is empty.
struct Step {
  std::uint32_t container = 0;
  std::uint32_t spawns = 0;
  bool create = false;
  bool destroy = false;
  bool ends_frame = false;
  bool paused : 1 = false;  // it is only drawn
  bool hidden : 1 = false;  // it is only updated
  std::uint32_t index = 0;  // among the steps that were prepared
};

// The threads that a strategy may use.
class Threads {
 public:
  using Task = void (*)(const void* context, std::size_t thread);
  virtual ~Threads() = default;
  // Returns when every one has.
  virtual void on_each(Task task, const void* context) = 0;

  template <class F>
  void run(const F& task) {
    on_each([](const void* it, std::size_t thread) { (*static_cast<const F*>(it))(thread); },
            &task);
  }
};

// What a container's constructor may need.
struct Sizing {
  std::size_t parameter = 0;  // the N of NAME:N, or 0
  std::size_t capacity = 0;   // the most particles that it will be asked to hold
  std::size_t mean_live = 0;
  std::size_t threads = 1;
  Threads* team = nullptr;
  std::size_t containers = 1;  // in the whole simulation

  std::size_t parameter_or(std::size_t fallback) const {
    return parameter != 0 ? parameter : fallback;
  }
};

struct SimulationSetup {
  float dt = 0;
  bool render = false;
  bool sort = false;
  bool steps_differ = false;  // some are paused or hidden
  std::uint64_t seed = 0;
  std::size_t most_held = 0;         // in all containers together
  std::span<const Sizing> emitters;  // container i belongs to emitter i % emitters.size()

  const Sizing& sizing(std::size_t container) const {
    return emitters[container % emitters.size()];
  }
  std::size_t containers() const { return emitters.front().containers; }
};

struct Losses {
  std::uint64_t dropped = 0;
  std::uint64_t evicted = 0;
};

// Sums of the hashes of vertices, whose order is the container's own.
struct Drawn {
  std::uint64_t all = 0;
  std::uint64_t by_emitter = 0;  // changes if a vertex lies among another emitter's
  std::uint64_t out_of_order = 0;
};

// Each array has an entry for each four bytes of a vertex.
struct VertexLayout {
  std::size_t bytes = 0;
  const std::uint32_t* values = nullptr;  // the bits that are no padding or pointer
  const std::uint32_t* floats = nullptr;  // all ones for a float
  const std::size_t* fields = nullptr;    // its place among the names, or past them
  const char* names = "";                 // with commas between them
};

struct Vertices {
  const void* first = nullptr;
  std::size_t count = 0;
  VertexLayout layout;
};

class Simulation {
 public:
  virtual ~Simulation() = default;

  // Neither is part of a frame. The first moves the emitters through the steps that the next calls
  // of play will bring, and the second makes the particles for their births.
  virtual void prepare(std::span<const Step> /*steps*/, std::span<const Particle> /*spawns*/) {}
  virtual void make_newborns() {}

  // The steps take their newborns in turn from `spawns`, which points into what was prepared. For
  // the fixed kernel, those hold the bits of a FixedParticle.
  virtual void play(std::span<const Step> steps, const Particle* spawns) = 0;

  // Only creates and spawns. A play of the same steps without those then finishes the frame.
  virtual void play_births(std::span<const Step> /*steps*/, const Particle* /*spawns*/) {}

  virtual std::size_t size(std::size_t container) const = 0;
  // Those that will be born in its next step.
  virtual std::size_t children(std::size_t /*container*/) const { return 0; }
  virtual std::size_t container_bytes() const = 0;
  virtual Losses losses() const { return {}; }

  // A hash of every byte of every live particle.
  virtual std::uint64_t state() const { return 0; }

  // Adds the vertices of the step that has just been played.
  virtual void take_drawn(const Step& step, Drawn& drawn) = 0;

  // The same vertices themselves, of a model that is not sorted.
  virtual Vertices take_vertices() = 0;

  // Reads what a kernel reads, to bring it back into the caches after another worker's turn.
  virtual void touch() const = 0;
};

}  // namespace particlebench::bench
