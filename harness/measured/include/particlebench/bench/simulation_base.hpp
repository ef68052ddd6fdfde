// The part of a Simulation that knows no container, particle or vertex, and so is compiled once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "particlebench/bench/measuring.hpp"
#include "particlebench/bench/simulation.hpp"

namespace particlebench {
class Jobs;
class Sorter;
}  // namespace particlebench

namespace particlebench::bench {

// Keeps the compiler from merging one frame with the next, or dropping work that looks unused.
PARTICLEBENCH_INLINE void compiler_barrier(const void* escaped) { observe(escaped); }

Jobs jobs_for(const Sizing& sizing);

// Zeroed, so that no frame is the first to touch it.
class RawArray {
 public:
  RawArray(std::size_t count, std::size_t element_bytes, std::size_t alignment);
  RawArray(const RawArray&) = delete;
  RawArray& operator=(const RawArray&) = delete;
  ~RawArray();

  template <class T>
  PARTICLEBENCH_INLINE T* as() const {
    return static_cast<T*>(data_);
  }
  std::byte* at(std::size_t index) const { return as<std::byte>() + index * element_bytes_; }
  std::size_t size() const { return count_; }
  void grow_to(std::size_t count);

 private:
  void* data_ = nullptr;
  std::size_t count_ = 0;
  std::size_t element_bytes_;
  std::size_t alignment_;
};

struct VertexKind {
  std::size_t bytes;
  std::size_t alignment;
  std::uint64_t (*hash)(const void* vertex);
  // Both are null for a model that gives no depth.
  float (*depth)(const void* vertex) = nullptr;
  void (*sort)(Sorter& sorter, const void* vertices, std::size_t count, void* sorted) = nullptr;
  VertexLayout (*layout)() = nullptr;  // only for a model
};

// One frame's vertices, container after container. A run is what one step draws.
struct VertexBuffer {
  // draw(span) returns how many vertices it wrote.
  template <class Vertex>
  PARTICLEBENCH_INLINE void fill(std::size_t most, auto draw) {
    begin_run(most);
    extend_run<Vertex>(most, draw);
  }

  PARTICLEBENCH_INLINE void begin_run(std::size_t most) {
    if (most > memory.size() - used) used = 0;
    latest = 0;
  }

  template <class Vertex>
  PARTICLEBENCH_INLINE void extend_run(std::size_t most, auto draw) {
    if (most > memory.size() - used) memory.grow_to(used + most);
    const std::size_t drawn = draw(std::span(memory.as<Vertex>() + used, most));
    latest += drawn;
    used += drawn;
    compiler_barrier(memory.as<Vertex>());
  }

  std::byte* in_latest(std::size_t index) const { return memory.at(used - latest + index); }

  RawArray memory;
  std::size_t used = 0;
  std::size_t latest = 0;
};

class SimulationBase : public Simulation {
 public:
  SimulationBase(const SimulationSetup& setup, const VertexKind& vertex);
  ~SimulationBase() override;

  // Hands each stretch of like steps to `advance` or `rest`, and sorts what they draw.
  void play(std::span<const Step> steps, const Particle* spawns) override;
  void take_drawn(const Step& step, Drawn& drawn) override;
  Vertices take_vertices() override;
  Losses losses() const override;

 protected:
  struct Part {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  virtual void advance(std::span<const Step> steps, const Particle* spawns, bool render) = 0;
  virtual void rest(const Step& /*paused*/) {}

  // The containers that a step draws, and where each lies in its run. A pool draws them all.
  virtual Part drawn_in(const Step& step) const;
  virtual Part vertices_of(std::size_t container) const;

  void sort_latest(const Step& step);

  SimulationSetup setup_;
  VertexBuffer vertices_;
  Losses losses_;

 private:
  VertexKind vertex_;
  VertexBuffer sorted_;
  std::unique_ptr<Sorter> sorter_;
};

}  // namespace particlebench::bench
