// Emitters of any effect in one pool. Each has an object of your own, such as its position and its
// curves, which kernels and draws are given: a pack never holds two emitters' particles.
//
//   kernel(p) or kernel(p, Emitter&)       draw(p, vertex) or draw(p, const Emitter&, vertex)
//   on_death(dead) or on_death(dead, instance), which may create emitters and kill finished ones
//
// A draw sees the emitter as the kernel left it after all of its particles.
// Particles lie in blocks of 16, which go back to the pool for any emitter to use.
// Costs: an emitter's last block is half empty on average, and a death copies one particle.
// Keeps: each emitter's particles and vertices together, but neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>

#include "particlebench/concepts.hpp"
#include "particlebench/detail/soa/emitter_frames.hpp"
#include "particlebench/fields.hpp"
#include "particlebench/jobs.hpp"

namespace particlebench {

template <class P, class Emitter = NoEmitter>
class SoaEmitters : detail::EmitterFrames<P, Emitter> {
  using Frames = detail::EmitterFrames<P, Emitter>;
  using Frames::blocks_;
  using Frames::guard_;
  using Frames::size_;
  using Frames::table_;
  using Frames::tasks_;
  using typename Frames::Record;

 public:
  using value_type = P;
  using Instance = particlebench::Instance;
  static constexpr Traits traits{};

  SoaEmitters() = default;
  explicit SoaEmitters(std::pmr::memory_resource* memory) : Frames(memory) {}

  // A handle is as good in a copy as in the original.
  SoaEmitters(const SoaEmitters& other) : SoaEmitters(other, other.blocks_.memory()) {}
  SoaEmitters(SoaEmitters&&) noexcept = default;
  SoaEmitters& operator=(SoaEmitters&&) noexcept = default;
  SoaEmitters& operator=(const SoaEmitters& other) {
    return *this = SoaEmitters(other, blocks_.memory());
  }

  // Updates and draws then run on these, with the same results. A kernel or draw that may have side
  // effects keeps its whole pass on the calling thread, and on_death is always called there.
  void set_jobs(Jobs jobs) {
    guard_.refuse();
    jobs_ = std::move(jobs);
  }

  // It lasts until it is killed, even with no particles.
  Instance create(Emitter emitter = {}) {
    guard_.refuse_from_kernel();
    detail::make_room(tasks_, table_.size() + 2);
    return table_.create(std::move(emitter));
  }

  // Ends the emitter and its particles at once, and calls no on_death. A stale handle is ignored.
  void kill(Instance instance) {
    guard_.refuse_from_kernel();
    if (Record* const record = table_.find(instance)) {
      empty_out(*record);
      table_.kill(*record);
    }
  }

  // False if the emitter has been killed.
  bool spawn(Instance instance, const P& particle) {
    Record* const record = table_.find(instance);
    if (record == nullptr) return false;
    guard_.refuse();
    blocks_.append(record->chain, particle);
    ++size_;
    return true;
  }

  // Takes all or none, and returns how many.
  std::size_t spawn_batch(Instance instance, std::span<const P> particles) {
    if (!contains(instance) || particles.empty()) return 0;
    guard_.refuse();
    blocks_.reserve_for(table_.find(instance)->chain, particles.size());
    for (const P& particle : particles) spawn(instance, particle);
    return particles.size();
  }

  // The reference lasts until the next create or reserve. A stale handle stops the program.
  const Emitter& emitter(Instance instance) const {
    if (!contains(instance))
      detail::abort_with("emitter() was given a handle that has been killed");
    return *table_.find(instance)->emitter;
  }
  Emitter& emitter(Instance instance) {
    return const_cast<Emitter&>(std::as_const(*this).emitter(instance));
  }

  // A paused emitter is not updated, and a hidden one is not drawn.
  void set_paused(Instance instance, bool paused) {
    guard_.refuse_from_kernel();
    if (Record* const record = table_.find(instance)) record->paused = paused;
  }
  void set_hidden(Instance instance, bool hidden) {
    guard_.refuse_from_kernel();
    if (Record* const record = table_.find(instance)) record->hidden = hidden;
  }

  // `Pass` is not for you to name: it gives files that are built for different CPUs their own code.
  template <class Kernel, class OnDeath = detail::IgnoreDeaths, class Pass = detail::SimdPass>
  void update(Kernel kernel, OnDeath on_death = {}) {
    this->template frame<Pass>(jobs_, kernel, detail::DrawNothing{}, on_death);
  }

  // Returns how many vertices it wrote. They have no gaps between them.
  template <class Kernel, class Draw, class Vertices, class OnDeath = detail::IgnoreDeaths,
            class Pass = detail::SimdPass>
  std::size_t update_and_draw(Kernel kernel, Draw draw_one, Vertices&& vertices,
                              OnDeath on_death = {}) {
    return this
        ->template frame<Pass>(jobs_, kernel, detail::writer_for(draw_one, vertices), on_death)
        .written();
  }

  template <class Draw, class Vertices, class Pass = detail::SimdPass>
  std::size_t draw(Draw draw_one, Vertices&& vertices) {
    return this->template draw_frame<Pass>(jobs_, detail::writer_for(draw_one, vertices)).written();
  }

  // After a draw. There are none for a hidden emitter or a stale handle, and fewer than its size if
  // the buffer ran out.
  VertexRange drawn(Instance instance) const {
    const Record* const record = table_.find(instance);
    return record == nullptr ? VertexRange{} : VertexRange{record->first_vertex, record->vertices};
  }

  bool contains(Instance instance) const { return table_.find(instance) != nullptr; }
  bool finished(Instance instance) const { return size(instance) == 0; }
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  std::size_t size(Instance instance) const {
    return contains(instance) ? table_.find(instance)->chain.particles : 0;
  }

  // visit(particle), or visit(particle, instance). It sees a copy.
  void for_each(auto visit) const {
    for (std::size_t place = 0; place < table_.size(); ++place) {
      const auto visit_one = [&](const P& particle) {
        detail::call_with_extras(visit, particle, table_.instance_at(place));
      };
      blocks_.each_block(table_[place].chain,
                         [&](auto page, std::uint64_t live) { page.for_each(live, visit_one); });
    }
  }

  // Enough however the particles are spread over that many emitters.
  void reserve(std::size_t particles, std::size_t emitters = 0) {
    guard_.refuse();
    emitters = std::max(emitters, table_.size());
    table_.reserve(emitters);
    detail::make_room(tasks_, emitters + 1);
    blocks_.reserve(particles / detail::block_slots +
                    std::min(particles, std::max<std::size_t>(emitters, 1)));
  }

  // The emitters stay, with no particles.
  void clear() {
    guard_.refuse();
    for (std::size_t place = 0; place < table_.size(); ++place) empty_out(table_[place]);
  }

 private:
  SoaEmitters(const SoaEmitters& other, std::pmr::memory_resource* memory)
      : Frames(other, memory), jobs_(other.jobs_) {}

  void empty_out(Record& record) {
    size_ -= std::exchange(record.chain.particles, 0U);
    blocks_.trim(record.chain);
  }

  Jobs jobs_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
