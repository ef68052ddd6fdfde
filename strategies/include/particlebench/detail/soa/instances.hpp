// What the two pools share: the instances of an effect, whose particles lie mixed in one store.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <stdexcept>
#include <utility>

#include "particlebench/detail/base/callbacks.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/base/storage.hpp"
#include "particlebench/detail/base/traits.hpp"

namespace particlebench::detail {

// Knows how many particles each instance has. A particle's owner is its instance's slot.
class InstanceTable {
 public:
  static constexpr std::uint32_t nobody = Instance{}.slot;

  InstanceTable() = default;
  explicit InstanceTable(std::pmr::memory_resource* memory) : slots_(memory) {}

  std::pmr::memory_resource* memory() const { return slots_.get_allocator().resource; }
  void reserve(std::size_t instances) { make_room(slots_, instances); }

  Instance create() {
    if (free_ == 0) {
      if (slots_.size() == nobody) throw_or_abort(std::length_error("too many instances"));
      slots_.emplace_back();
      free_ = slots_.size();
    }
    const auto slot = static_cast<std::uint32_t>(free_ - 1);
    free_ = slots_[slot].next;
    return {slot, ++slots_[slot].generation};
  }

  bool exists(Instance instance) const {
    return instance.slot < slots_.size() && instance.generation % 2 == 1 &&
           slots_[instance.slot].generation == instance.generation;
  }

  std::size_t size(Instance instance) const {
    return exists(instance) ? slots_[instance.slot].particles : 0;
  }

  Instance instance_of(std::uint32_t owner) const {
    return owner == nobody ? Instance{} : Instance{owner, slots_[owner].generation};
  }

  void add_particle(std::uint32_t owner) { ++slots_[owner].particles; }

  void remove_particle(std::uint32_t owner) {
    assert(owner == nobody || slots_[owner].particles != 0);
    if (owner != nobody) --slots_[owner].particles;
  }

  // Its slot is not used again while the store still holds particles that name it.
  void kill(Instance instance) {
    if (!exists(instance)) return;
    Slot& slot = slots_[instance.slot];
    ++slot.generation;
    orphans_ += slot.particles;
    push(instance.slot, slot.particles == 0 ? free_ : killed_);
  }

  // Particles of killed instances that are still in the store.
  std::size_t orphans() const { return orphans_; }

  bool is_orphan(std::uint32_t owner) const {
    return owner != nobody && slots_[owner].generation % 2 == 0;
  }

  void forget_orphans() {
    while (killed_ != 0) {
      const auto slot = static_cast<std::uint32_t>(killed_ - 1);
      killed_ = slots_[slot].next;
      slots_[slot].particles = 0;
      push(slot, free_);
    }
    orphans_ = 0;
  }

  void forget_all_particles() {
    forget_orphans();
    for (Slot& slot : slots_) slot.particles = 0;
  }

 private:
  struct Slot {
    std::size_t particles = 0;
    std::uint32_t generation = 0;  // odd while the instance exists
    std::uint32_t next = 0;
  };

  void push(std::uint32_t slot, Count& list) {
    slots_[slot].next = static_cast<std::uint32_t>(list);
    list = slot + std::size_t{1};
  }

  Vector<Slot> slots_;
  Count free_;  // these lists link slots by their number plus one
  Count killed_;
  Count orphans_;
};

// Store has add(particle, owner), size(), for_each(visit(particle, owner)), remove_if(owner),
// reserve and clear. The pool itself adds the update.
template <class P, class Store, class Base>
class InstancePool : public Base {
 public:
  using Instance = particlebench::Instance;
  static constexpr Traits traits{.keeps_grouping = false};

  InstancePool() = default;
  explicit InstancePool(std::pmr::memory_resource* memory) : store_(memory), instances_(memory) {}

  // A handle is as good in a copy as in the original.
  InstancePool(const InstancePool&) = default;
  InstancePool(InstancePool&&) noexcept = default;
  InstancePool& operator=(InstancePool&&) noexcept = default;
  InstancePool& operator=(const InstancePool& other) {
    InstancePool copy(instances_.memory());
    copy.store_ = other.store_;
    copy.instances_ = other.instances_;
    return *this = std::move(copy);
  }

  // It lasts until it is killed, even with no particles.
  Instance create() {
    this->guard().assert_not_in_kernel();
    return instances_.create();
  }

  // False if the instance has been killed.
  bool spawn(Instance instance, const P& particle) {
    if (!instances_.exists(instance)) return false;
    this->guard().assert_not_updating();
    store_.add(particle, instance.slot);
    instances_.add_particle(instance.slot);
    return true;
  }

  // For a particle of no instance.
  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    store_.add(particle, InstanceTable::nobody);
    return true;
  }

  // Ends the instance and its particles at once, and calls no on_death. The next update frees their
  // slots, with one look at every particle's owner however many were killed.
  void kill(Instance instance) {
    this->guard().assert_not_in_kernel();
    instances_.kill(instance);
  }

  bool finished(Instance instance) const { return size(instance) == 0; }
  std::size_t size(Instance instance) const { return instances_.size(instance); }
  std::size_t size() const { return store_.size() - instances_.orphans(); }

  // visit(particle), or visit(particle, instance).
  void for_each(auto visit) const {
    store_.for_each([&](const P& particle, std::uint32_t owner) {
      if (!is_orphan(owner)) call_with_extras(visit, particle, instances_.instance_of(owner));
    });
  }

  void reserve(std::size_t particles, std::size_t instances = 0) {
    this->guard().assert_not_updating();
    store_.reserve(std::max(particles, particles + instances_.orphans()));
    instances_.reserve(instances);
  }

  // The instances stay, with no particles.
  void clear() {
    this->guard().assert_not_updating();
    store_.clear();
    instances_.forget_all_particles();
  }

 protected:
  const Store& store() const { return store_; }
  bool has_orphans() const { return instances_.orphans() != 0; }
  bool is_orphan(std::uint32_t owner) const { return has_orphans() && instances_.is_orphan(owner); }

  Store& store_without_orphans() {
    if (has_orphans()) [[unlikely]] {
      remove_orphans();
    }
    return store_;
  }

  // Gives the instance that the particle had.
  Instance note_death(std::uint32_t owner) {
    instances_.remove_particle(owner);
    return instances_.instance_of(owner);
  }

 private:
  PARTICLEBENCH_NOINLINE void remove_orphans() {
    store_.remove_if([this](std::uint32_t owner) { return instances_.is_orphan(owner); });
    instances_.forget_orphans();
  }

  Store store_;
  InstanceTable instances_;
};

}  // namespace particlebench::detail
