// Emitters of any effect in one pool. Each has an object of your own, such as its position and its
// curves, which kernels and draws are given: a pack never holds two emitters' particles.
//
//   kernel(p) or kernel(p, Emitter&)       draw(p, vertex) or draw(p, const Emitter&, vertex)
//   on_death(dead) or on_death(dead, instance), which may create emitters and kill finished ones
//
// A draw sees the emitter as the kernel left it after all of its particles.
// Costs: an emitter's last block of 16 is half empty on average, and a death copies one particle.
// With keep_order, all of the emitter's particles behind it move.
// Keeps: each emitter's vertices together, and their order if asked. Not addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <utility>

#include "particlebench/concepts.hpp"
#include "particlebench/detail/soa/emitter_frames.hpp"
#include "particlebench/fields.hpp"
#include "particlebench/jobs.hpp"

namespace particlebench {

template <class P, class Emitter = NoEmitter>
class SoaEmitters {
  using Record = typename detail::EmitterTable<Emitter>::Record;

  template <class F>
  static constexpr bool is_function =
      !std::is_same_v<F, KeepOrder> && !std::is_same_v<F, particlebench::Instance>;

 public:
  using value_type = P;
  using Instance = particlebench::Instance;
  static constexpr Traits traits{};

  SoaEmitters() = default;
  explicit SoaEmitters(std::pmr::memory_resource* memory) : store_(memory) {}

  // A handle is as good in a copy as in the original.
  SoaEmitters(const SoaEmitters& other) : SoaEmitters(other, other.store_.runs.memory()) {}
  SoaEmitters(SoaEmitters&&) noexcept = default;
  SoaEmitters& operator=(SoaEmitters&&) noexcept = default;
  SoaEmitters& operator=(const SoaEmitters& other) {
    return *this = SoaEmitters(other, store_.runs.memory());
  }

  // Updates and draws then run on these, with the same results. A kernel or draw with no pb::pure
  // or pb::simd keeps its whole pass on the calling thread, and on_death is always called there.
  void set_jobs(Jobs jobs) {
    store_.guard.assert_not_updating();
    store_.jobs = std::move(jobs);
  }

  // It lasts until it is killed, even with no particles.
  Instance create(Emitter emitter = {}) {
    store_.guard.assert_not_in_kernel();
    detail::make_room(store_.tasks, store_.table.size() + 2);
    return store_.table.create(std::move(emitter));
  }

  // Ends the emitter and its particles at once, and calls no on_death. A stale handle is ignored.
  void kill(Instance instance) {
    store_.guard.assert_not_in_kernel();
    if (Record* const record = store_.table.find(instance)) {
      store_.size -= record->particles();
      empty_run(record->run);
      store_.table.kill(*record);
    }
  }

  // False if the emitter has been killed.
  bool spawn(Instance instance, const P& particle) {
    Record* const record = store_.table.find(instance);
    if (record == nullptr) return false;
    store_.guard.assert_not_updating();
    store_.runs.make_room(record->run, 1);
    store_.runs.append(record->run, particle);
    ++store_.size;
    return true;
  }

  // Takes all or none, and returns how many.
  std::size_t spawn_batch(Instance instance, std::span<const P> particles) {
    if (!contains(instance) || particles.empty()) return 0;
    store_.guard.assert_not_updating();
    store_.runs.make_room(store_.table.find(instance)->run, particles.size());
    for (const P& particle : particles) spawn(instance, particle);
    return particles.size();
  }

  // The reference lasts until the emitter is killed. A stale handle stops the program.
  const Emitter& emitter(Instance instance) const {
    if (!contains(instance))
      detail::abort_with("emitter() was given a handle that has been killed");
    return store_.table.find(instance)->emitter();
  }
  Emitter& emitter(Instance instance) {
    return const_cast<Emitter&>(std::as_const(*this).emitter(instance));
  }

  // A paused emitter is not updated, and a hidden one is not drawn.
  void set_paused(Instance instance, bool paused) {
    store_.guard.assert_not_in_kernel();
    if (Record* const record = store_.table.find(instance)) record->paused = paused;
  }
  void set_hidden(Instance instance, bool hidden) {
    store_.guard.assert_not_in_kernel();
    if (Record* const record = store_.table.find(instance)) record->hidden = hidden;
  }

  // `Pass` is not for you to name: it gives files that are built for different CPUs their own code.
  template <class Kernel, class OnDeath = detail::IgnoreDeaths, class Pass = detail::EmitterPass>
    requires is_function<Kernel>
  void update(Kernel kernel, OnDeath on_death = {}) {
    frame<Pass>().template update<false>(kernel, detail::DrawNothing{}, on_death);
  }

  // With keep_order, each emitter's survivors and their vertices stay in the order that they had.
  template <class Kernel, class OnDeath = detail::IgnoreDeaths, class Pass = detail::EmitterPass>
    requires is_function<Kernel>
  void update(KeepOrder /*tag*/, Kernel kernel, OnDeath on_death = {}) {
    frame<Pass>().template update<true>(kernel, detail::DrawNothing{}, on_death);
  }

  // With a handle, only that emitter. A stale one is ignored.
  template <class Kernel, class OnDeath = detail::IgnoreDeaths, class Pass = detail::EmitterPass>
  void update(Instance instance, Kernel kernel, OnDeath on_death = {}) {
    frame<Pass>(instance).template update<false>(kernel, detail::DrawNothing{}, on_death);
  }

  template <class Kernel, class OnDeath = detail::IgnoreDeaths, class Pass = detail::EmitterPass>
  void update(KeepOrder /*tag*/, Instance instance, Kernel kernel, OnDeath on_death = {}) {
    frame<Pass>(instance).template update<true>(kernel, detail::DrawNothing{}, on_death);
  }

  // Each of these returns how many vertices it wrote. They have no gaps between them.
  template <class Kernel, class Draw, class Vertices, class OnDeath = detail::IgnoreDeaths,
            class Pass = detail::EmitterPass>
    requires is_function<Kernel>
  std::size_t update_and_draw(Kernel kernel, Draw draw_one, Vertices&& vertices,
                              OnDeath on_death = {}) {
    return frame<Pass>().template update<false>(kernel, detail::writer_for(draw_one, vertices),
                                                on_death);
  }

  template <class Kernel, class Draw, class Vertices, class OnDeath = detail::IgnoreDeaths,
            class Pass = detail::EmitterPass>
  std::size_t update_and_draw(KeepOrder /*tag*/, Kernel kernel, Draw draw_one, Vertices&& vertices,
                              OnDeath on_death = {}) {
    return frame<Pass>().template update<true>(kernel, detail::writer_for(draw_one, vertices),
                                               on_death);
  }

  template <class Draw, class Vertices, class Pass = detail::EmitterPass>
  std::size_t draw(Draw draw_one, Vertices&& vertices) {
    return frame<Pass>().draw(detail::writer_for(draw_one, vertices));
  }

  template <class Draw, class Vertices, class Pass = detail::EmitterPass>
  std::size_t draw(Instance instance, Draw draw_one, Vertices&& vertices) {
    return frame<Pass>(instance).draw(detail::writer_for(draw_one, vertices));
  }

  // After a draw. There are none for a hidden emitter or a stale handle, and fewer than its size if
  // the buffer ran out.
  VertexRange drawn(Instance instance) const {
    const Record* const record = store_.table.find(instance);
    return record == nullptr ? VertexRange{} : VertexRange{record->first_vertex, record->vertices};
  }

  bool contains(Instance instance) const { return store_.table.find(instance) != nullptr; }
  bool finished(Instance instance) const { return size(instance) == 0; }
  bool empty() const { return store_.size == 0; }
  std::size_t size() const { return store_.size; }
  std::size_t size(Instance instance) const {
    return contains(instance) ? store_.table.find(instance)->particles() : 0;
  }

  // visit(particle), or visit(particle, instance). It may see a copy.
  void for_each(auto visit) const {
    for (std::size_t place = 0; place < store_.table.size(); ++place) {
      const auto visit_one = [&](const P& particle) {
        detail::call_with_extras(visit, particle, store_.table.instance_at(place));
      };
      for (auto at = store_.runs.cursor(store_.table[place].run); !at.at_end(); at.advance())
        at.page().for_each(at.live(), visit_one);
    }
  }

  // Enough however the particles are spread over that many emitters.
  void reserve(std::size_t particles, std::size_t emitters = 0) {
    store_.guard.assert_not_updating();
    emitters = std::max(emitters, store_.table.size());
    store_.table.reserve(emitters);
    detail::make_room(store_.tasks, emitters + 1);
    store_.runs.reserve(particles, emitters);
  }

  // Gives back spare memory, as after a spike. Handles and references to emitters stay good.
  void shrink_to_fit() {
    store_.guard.assert_not_updating();
    store_.runs = {store_.runs, store_.table, store_.runs.memory()};
  }

  // The emitters stay, with no particles.
  void clear() {
    store_.guard.assert_not_updating();
    for (std::size_t place = 0; place < store_.table.size(); ++place)
      empty_run(store_.table[place].run);
    store_.size = 0;
  }

 private:
  SoaEmitters(const SoaEmitters& other, std::pmr::memory_resource* memory)
      : store_(other.store_, memory) {}

  void empty_run(detail::EmitterRun& run) {
    run.slots = 0;
    store_.runs.trim(run);
  }

  template <class Pass>
  typename Pass::template Frame<P, Emitter, Jobs> frame() {
    return {store_, {0, store_.table.size()}};
  }

  template <class Pass>
  typename Pass::template Frame<P, Emitter, Jobs> frame(Instance instance) {
    const Record* const record = store_.table.find(instance);
    return {store_, record == nullptr
                        ? detail::Places{0, 0}
                        : detail::Places{record->place, record->place + std::size_t{1}}};
  }

  detail::EmitterStore<P, Emitter, Jobs> store_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
