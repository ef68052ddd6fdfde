// Dense storage behind handles. A handle names a slot, which knows where its particle is now and
// counts its generations, so the handle of a dead particle is recognised as stale.
// Costs: 12 bytes a particle, and three small writes for each death beside SwapVector's copy.
// Keeps: handles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <utility>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/storage.hpp"

namespace particlebench {

template <class P>
class SlotMap : public ContainerBase<SlotMap<P>, P> {
 public:
  using ContainerBase<SlotMap, P>::update;
  static constexpr Traits traits{.handles = true};

  // A default handle is stale. One could match again after its slot's 2^32nd reuse.
  struct Handle {
    std::uint32_t slot = none;
    std::uint32_t generation = 0;
    bool operator==(const Handle&) const = default;
  };

  SlotMap() = default;
  explicit SlotMap(std::pmr::memory_resource* memory)
      : live_(memory), slot_at_(memory), slots_(memory) {}

  // A handle is as good in a copy as in the original.
  SlotMap(const SlotMap&) = default;
  SlotMap(SlotMap&&) noexcept = default;
  SlotMap& operator=(SlotMap&&) noexcept = default;
  SlotMap& operator=(const SlotMap& other) {
    SlotMap copy(live_.get_allocator().resource);
    copy.live_ = other.live_;
    copy.slot_at_ = other.slot_at_;
    copy.slots_ = other.slots_;
    return *this = std::move(copy);
  }

  Handle insert(const P& particle) {
    const auto position = static_cast<std::uint32_t>(live_.size());
    if (position == slot_at_.size()) [[unlikely]] {
      slots_.resize(position + std::size_t{1});
      slot_at_.push_back(position);
    }
    live_.push_back(particle);
    const std::uint32_t slot = slot_at_[position];
    slots_[slot].position = position;
    return {slot, slots_[slot].generation};
  }

  bool spawn(const P& particle) {
    insert(particle);
    return true;
  }

  // Null for a stale handle. The pointer lasts until the next spawn or update.
  P* find(Handle handle) {
    if (handle.slot >= slots_.size()) return nullptr;
    const Slot& slot = slots_[handle.slot];
    const bool current = slot.generation == handle.generation && slot.position != none;
    return current ? &live_[slot.position] : nullptr;
  }

  void update(auto kernel) {
    P* const first = live_.data();
    P* last = first + live_.size();
    for (P* particle = first; particle != last;) {
      if (kernel(*particle)) [[likely]] {
        ++particle;
      } else {
        detail::overwrite(*particle, std::move(*--last));
        retire(static_cast<std::uint32_t>(particle - first),
               static_cast<std::uint32_t>(last - first));
      }
    }
    detail::shorten(live_, last);
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

  void reserve(std::size_t particles) {
    detail::make_room(live_, particles);
    detail::make_room(slot_at_, particles);
    detail::make_room(slots_, particles);
  }

 private:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  struct Slot {
    std::uint32_t position = none;
    std::uint32_t generation = 0;
  };

  void retire(std::uint32_t hole, std::uint32_t last) {
    const std::uint32_t dead = slot_at_[hole];
    const std::uint32_t moved = slot_at_[last];
    slot_at_[hole] = moved;
    slot_at_[last] = dead;
    slots_[moved].position = hole;
    slots_[dead] = {none, slots_[dead].generation + 1};
  }

  detail::Vector<P> live_;
  detail::Vector<std::uint32_t> slot_at_;  // each live particle's slot, and then the free slots
  detail::Vector<Slot> slots_;
};

}  // namespace particlebench
