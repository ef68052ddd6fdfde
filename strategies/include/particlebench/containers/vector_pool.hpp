// All instances of an effect in one SwapVector, so that a frame is one loop over one array. An
// instance is a handle: create(), spawn(instance, particle), finished(instance), kill(instance).
// Costs: 4 bytes a particle for its owner, which only a birth and a death touch.
// Keeps: neither order nor addresses, and an instance's particles do not lie together.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/soa/instances.hpp"

namespace particlebench {
namespace detail {

template <class P>
class OwnedVector {
 public:
  OwnedVector() = default;
  explicit OwnedVector(std::pmr::memory_resource* memory) : live_(memory), owners_(memory) {}

  void add(const P& particle, std::uint32_t owner) {
    make_room(owners_, owners_.size() + 1);
    live_.push_back(particle);
    owners_.push_back(owner);
  }

  // Keeps those for which lives(particle, owner) is true.
  PARTICLEBENCH_INLINE void filter(auto lives) {
    P* last = live_.data() + live_.size();
    std::uint32_t* owner = owners_.data();
    for (P* particle = live_.data(); particle != last;) {
      if (lives(*particle, *owner)) [[likely]] {
        ++particle;
        ++owner;
      } else {
        overwrite(*particle, std::move(*--last));
        *owner = owner[last - particle];
      }
    }
    shorten(live_, last);
    shorten(owners_, owner);
  }

  void remove_if(auto unwanted) {
    filter([&](const P& /*particle*/, std::uint32_t owner) { return !unwanted(owner); });
  }

  void for_each(auto visit) const {
    for (std::size_t i = 0; i < live_.size(); ++i) visit(live_[i], owners_[i]);
  }

  std::size_t size() const { return live_.size(); }

  void reserve(std::size_t particles) {
    make_room(live_, particles);
    make_room(owners_, particles);
  }

  void clear() {
    live_.clear();
    owners_.clear();
  }

 private:
  Vector<P> live_;
  Vector<std::uint32_t> owners_;
};

}  // namespace detail

template <class P>
class VectorPool
    : public detail::InstancePool<P, detail::OwnedVector<P>, ContainerBase<VectorPool<P>, P>> {
 public:
  using VectorPool::InstancePool::InstancePool;

  // on_death(particle), or on_death(particle, instance).
  template <class OnDeath = detail::IgnoreDeaths>
  void update(auto kernel, OnDeath on_death = {}) {
    advance(kernel, detail::DrawNothing{}, on_death);
  }

  template <class OnDeath = detail::IgnoreDeaths>
  std::size_t update_and_draw(auto kernel, auto draw, auto&& vertices, OnDeath on_death = {}) {
    return advance(kernel, detail::writer_for(draw, vertices), on_death).written();
  }

 private:
  PARTICLEBENCH_FLATTEN auto advance(auto kernel, auto write, auto& on_death) {
    const auto updating = this->guard().begin_update();
    auto report = this->reporter(on_death);
    detail::update_one_at_a_time<P>(kernel, write,
                                    [&](auto& lone, auto& lone_write) PARTICLEBENCH_INLINE_LAMBDA {
                                      filter(lone, lone_write, report);
                                    });
    report.finish();
    return write;
  }

  template <class Writer>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE void filter(auto& kernel, Writer& write,
                                                         auto& report) {
    this->store_without_orphans().filter([&](P& particle, const std::uint32_t& owner) {
      if constexpr (detail::Draws<Writer>) {
        detail::prefetch(&particle, 1024);
        detail::prefetch(&owner, 128);
        detail::prefetch(write.next, 512);
      }
      if (kernel(particle)) [[likely]] {
        write(std::as_const(particle));
        return true;
      }
      report(particle, this->note_death(owner));
      return false;
    });
  }
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
