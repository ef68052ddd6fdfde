// All that a game needs of a container, made from the four members in concepts.hpp. A container
// derives from this, and replaces what it can do better. All of ours promise this:
//
// - If an allocation fails, spawn and update have changed nothing. A list keeps the part of a batch
//   that it had already taken. Only the fixed arrays refuse a particle.
// - If a kernel, draw or on_death throws, the update finishes before that is passed on, and the
//   kernel's particle lives. If one of them changes the container, the program stops.
// - A move allocates nothing, and leaves the source empty. A fixed array is left with no capacity.
// - They hold any trivially copyable struct. All but the Soa containers and the two free lists also
//   take a type with a destructor, and run it when the particle dies.
// - Vertices come in spawn order from a container that keeps it, and otherwise in any order.
// - The vectors, slot maps, bitmap pools, pools and Soa containers, but for SoaPlain, can be
//   copied, and a copy goes on exactly as its original does. They take a
//   std::pmr::memory_resource*, and then use no other memory. It goes along with a move and into a
//   new copy, and must outlive them.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "particlebench/concepts.hpp"
#include "particlebench/detail/base/one_at_a_time.hpp"

namespace particlebench {
namespace detail {

template <class C>
std::size_t draw_each(const C& container, auto& draw, auto& vertices) {
  auto write = writer_for(draw, vertices);
  require_no_result<typename C::value_type, decltype(write)>();
  container.for_each([&write](const auto& particle) { write(particle); });
  return write.written();
}

}  // namespace detail

// container.update(kernel, on_death), for any container.
template <Container C, class Kernel, class OnDeath>
void update(C& container, Kernel kernel, OnDeath on_death) {
  if constexpr (requires { container.update(kernel, on_death); }) {
    container.update(kernel, on_death);
  } else {
    detail::UpdateGuard guard;
    auto report = detail::reporter_for<typename C::value_type>(
        on_death, [&container] { return container.size(); }, guard);
    container.update([&](typename C::value_type& particle) {
      const bool lives = kernel(particle);
      if (!lives) report(particle);
      return lives;
    });
    report.finish();
  }
}

// container.update_and_draw(...), for any container. One without that member makes two passes.
template <Container C, class OnDeath = detail::IgnoreDeaths>
std::size_t update_and_draw(C& container, auto kernel, auto draw, auto&& vertices,
                            OnDeath on_death = {}) {
  if constexpr (requires { container.update_and_draw(kernel, draw, vertices, on_death); }) {
    return container.update_and_draw(kernel, draw, vertices, on_death);
  } else {
    if constexpr (!detail::Reports<OnDeath>) {
      container.update(kernel);
    } else {
      particlebench::update(container, kernel, on_death);
    }
    return detail::draw_each(container, draw, vertices);
  }
}

// Derived needs `using ContainerBase::update`, and its update must visit the particles in order if
// it keeps one.
template <class Derived, class P>
class ContainerBase {
 public:
  using value_type = P;

  // Calls on_death(const P&) for each particle that the kernel kills, as the kernel left it.
  void update(auto kernel, auto on_death) { pass(kernel, detail::DrawNothing{}, on_death); }

  // Updates, and calls draw(particle, vertex) for each survivor until `vertices` is full. Returns
  // how many it wrote, which is size() if there was room.
  template <class OnDeath = detail::IgnoreDeaths>
  std::size_t update_and_draw(auto kernel, auto draw, auto&& vertices, OnDeath on_death = {}) {
    detail::require_no_result<P, decltype(detail::writer_for(draw, vertices))>();
    return pass(kernel, detail::writer_for(draw, vertices), on_death).written();
  }

  // The same with no update, as for an effect that is paused.
  std::size_t draw(auto draw_one, auto&& vertices) const {
    return detail::draw_each(static_cast<const Derived&>(*this), draw_one, vertices);
  }

  // Returns how many were accepted.
  std::size_t spawn_batch(std::span<const P> particles) {
    if (!particles.empty()) self().reserve(self().size() + particles.size());
    std::size_t accepted = 0;
    for (const P& particle : particles) accepted += self().spawn(particle) ? 1 : 0;
    return accepted;
  }

  bool empty() const { return static_cast<const Derived&>(*this).size() == 0; }

  // Keeps the memory, and calls no on_death.
  void clear() {
    self().update([](P& /*particle*/) { return false; });
  }

  // Nothing to do for a fixed array, or for a list that allocates node by node.
  void reserve(std::size_t /*particles*/) { guard_.assert_not_updating(); }

  // Gives back spare memory, as after a spike, by moving into a copy. A failure changes nothing.
  // Nothing to do for a container that keeps addresses, has a fixed size or cannot be copied.
  void shrink_to_fit() {
    guard_.assert_not_updating();
    if constexpr (!Derived::traits.stable_addresses &&
                  Derived::traits.when_full == WhenFull::grow &&
                  std::is_copy_constructible_v<Derived>)
      self() = Derived(self());
  }

 protected:
  PARTICLEBENCH_INLINE detail::UpdateGuard& guard() { return guard_; }

  PARTICLEBENCH_INLINE auto reporter(auto& on_death) {
    return detail::reporter_for<P>(on_death, [this] { return self().size(); }, guard_);
  }

 private:
  Derived& self() { return static_cast<Derived&>(*this); }

  template <class Kernel, class Write, class Report>
  struct Step {
    PARTICLEBENCH_INLINE bool operator()(P& particle) {
      if (kernel(particle)) [[likely]] {
        write(static_cast<const P&>(particle));
        return true;
      }
      report(particle);
      return false;
    }
    Kernel kernel;
    Write& write;
    Report& report;
  };

  template <class Kernel, class Write>
  PARTICLEBENCH_FLATTEN auto pass(Kernel& kernel, Write write, auto& on_death) {
    auto report = reporter(on_death);
    self().update(Step<Kernel, Write, decltype(report)>{kernel, write, report});
    report.finish();
    return write;
  }

  detail::UpdateGuard guard_;
};

namespace detail {

// For our containers that run a plain loop. Derived has filter(lives), which keeps the particles
// for which that is true. It may take it that `lives` neither throws nor changes the container.
template <class Derived, class P>
class FilterBase : public ContainerBase<Derived, P> {
 public:
  using ContainerBase<Derived, P>::update;

  template <class Kernel>
  void update(Kernel kernel) {
    const auto updating = this->guard().begin_update();
    FirstException failure;
    static_cast<Derived&>(*this).filter(PlainKernel<P, Kernel>{std::move(kernel), failure});
    failure.rethrow();
  }
};

}  // namespace detail

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
