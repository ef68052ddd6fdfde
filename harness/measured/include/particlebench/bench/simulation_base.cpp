#include "particlebench/bench/simulation_base.hpp"

#include <cstring>
#include <new>
#include <utility>

#include "particlebench/bench/basic_rules.hpp"
#include "particlebench/jobs.hpp"
#include "particlebench/sort.hpp"

namespace particlebench::bench {
namespace {

float basic_depth(const BasicVertex& vertex) { return -vertex.z; }

}  // namespace

const VertexKind basic_vertex{
    sizeof(BasicVertex), alignof(BasicVertex),
    [](const void* vertex) { return hash_particle(*static_cast<const BasicVertex*>(vertex)); },
    [](const void* vertex) { return basic_depth(*static_cast<const BasicVertex*>(vertex)); },
    [](Sorter& sorter, const void* vertices, std::size_t count, void* sorted) {
      sorter.sort(
          std::span(static_cast<const BasicVertex*>(vertices), count),
          [](const BasicVertex& vertex) { return basic_depth(vertex); },
          std::span(static_cast<BasicVertex*>(sorted), count));
    }};

Jobs jobs_for(const Sizing& sizing) {
  // One pointer, so that a container's copy of the function allocates nothing.
  return {sizing.threads, [team = sizing.team](std::size_t count, particlebench::Job job) {
            team->run([&](std::size_t thread) {
              if (thread < count) job(thread);
            });
          }};
}

RawArray::RawArray(std::size_t count, std::size_t element_bytes, std::size_t alignment)
    : element_bytes_(element_bytes), alignment_(alignment) {
  grow_to(count);
}

RawArray::~RawArray() { ::operator delete(data_, std::align_val_t{alignment_}); }

void RawArray::grow_to(std::size_t count) {
  if (count <= count_) return;
  void* const larger = ::operator new(count * element_bytes_, std::align_val_t{alignment_});
  std::memset(larger, 0, count * element_bytes_);
  if (count_ != 0) std::memcpy(larger, data_, count_ * element_bytes_);
  ::operator delete(std::exchange(data_, larger), std::align_val_t{alignment_});
  count_ = count;
}

SimulationBase::SimulationBase(const SimulationSetup& setup, const VertexKind& vertex)
    : setup_(setup),
      vertices_{{setup.render ? setup.most_held : 0, vertex.bytes, vertex.alignment}},
      vertex_(vertex),
      sorted_{{setup.sort ? setup.most_held : 0, vertex.bytes, vertex.alignment}} {
  if (!setup.sort) return;
  sorter_ = std::make_unique<Sorter>();
  sorter_->reserve(setup.most_held);  // so that no container is charged for it
}

SimulationBase::~SimulationBase() = default;

Losses SimulationBase::losses() const { return losses_; }
SimulationBase::Part SimulationBase::drawn_in(const Step& step) const {
  return {step.container, 1};
}
SimulationBase::Part SimulationBase::vertices_of(std::size_t /*container*/) const {
  return {0, vertices_.latest};
}

void SimulationBase::play(std::span<const Step> steps, const Particle* spawns) {
  if (!setup_.steps_differ && !setup_.sort) return advance(steps, spawns, setup_.render);
  while (!steps.empty()) {
    const Step& first = steps.front();
    std::size_t alike = 1;
    if (first.paused) {
      rest(first);
    } else {
      std::size_t births = first.spawns;
      for (; !setup_.sort && alike != steps.size() && !steps[alike].paused &&
             steps[alike].hidden == first.hidden;
           ++alike)
        births += steps[alike].spawns;
      advance(steps.first(alike), spawns, setup_.render && !first.hidden);
      spawns += births;
    }
    if (setup_.sort) sort_latest(first);
    steps = steps.subspan(alike);
  }
}

// The unsorted vertices are scratch, so each run takes the last one's place in the caches.
void SimulationBase::sort_latest(const Step& step) {
  sorted_.begin_run(vertices_.latest);
  sorted_.latest = vertices_.latest;
  sorted_.memory.grow_to(sorted_.used += sorted_.latest);
  const Part containers = drawn_in(step);
  for (std::size_t i = 0; i < containers.count; ++i) {
    if (const Part own = vertices_of(containers.first + i); own.count != 0)
      vertex_.sort(*sorter_, vertices_.in_latest(own.first), own.count,
                   sorted_.in_latest(own.first));
  }
  compiler_barrier(sorted_.memory.at(0));
  vertices_.used = vertices_.latest = 0;
}

Vertices SimulationBase::take_vertices() {
  const void* const first = vertices_.in_latest(0);
  return {first, std::exchange(vertices_.latest, 0), vertex_.layout()};
}

void SimulationBase::take_drawn(const Step& step, Drawn& drawn) {
  VertexBuffer& shown = setup_.sort ? sorted_ : vertices_;
  if (shown.latest == 0) return;
  const auto hash_of = [&](Part part) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < part.count; ++i)
      sum += vertex_.hash(shown.in_latest(part.first + i));
    return sum;
  };
  const std::uint64_t all = hash_of({0, shown.latest});
  drawn.all += all;
  vertices_.latest = shown.latest;
  const Part containers = drawn_in(step);
  for (std::size_t at = containers.first; at != containers.first + containers.count; ++at) {
    const Part own = vertices_of(at);
    if (own.count == 0) continue;
    drawn.by_emitter += mix(fold(at, own.count == shown.latest ? all : hash_of(own)));
    for (std::size_t i = own.first + 1; setup_.sort && i < own.first + own.count; ++i) {
      if (vertex_.depth(shown.in_latest(i)) < vertex_.depth(shown.in_latest(i - 1)))
        ++drawn.out_of_order;
    }
  }
  vertices_.latest = shown.latest = 0;
}

}  // namespace particlebench::bench
