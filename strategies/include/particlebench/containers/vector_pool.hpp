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
#include "particlebench/detail/base/pass_members.hpp"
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

// on_death may also take (particle, instance).
template <class P>
class VectorPool
    : public detail::InstancePool<P, detail::OwnedVector<P>,
                                  detail::PassMembers<VectorPool<P>, P, detail::AlwaysPlain,
                                                      ContainerBase<VectorPool<P>, P>>> {
 public:
  using VectorPool::InstancePool::InstancePool;

 private:
  friend typename VectorPool::PassMembers;

  template <class Pass>
  void draw_all(auto& write) const {
    this->for_each([&write](const P& particle) { write(particle); });
  }

  template <class Pass, class Writer>
  PARTICLEBENCH_FLATTEN void advance(auto& kernel, Writer& write, auto& report) {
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
