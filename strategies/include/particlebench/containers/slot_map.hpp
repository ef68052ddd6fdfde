// Dense storage behind handles. A handle names a slot, which knows where its particle is now. Each
// particle's handle is also kept in its place, so that of a dead particle is recognised as stale.
// Costs: 12 bytes a particle, and three small writes for each death beside SwapVector's copy.
// Keeps: handles.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <utility>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/storage.hpp"

namespace particlebench {

template <class P>
class SlotMap : public detail::FilterBase<SlotMap<P>, P> {
 public:
  static constexpr Traits traits{.handles = true};

  // A default handle is stale. One could match again after its slot's 2^32nd reuse.
  struct Handle {
    std::uint32_t slot = none;
    std::uint32_t generation = 0;
    bool operator==(const Handle&) const = default;
  };

  SlotMap() = default;
  explicit SlotMap(std::pmr::memory_resource* memory)
      : live_(memory), handles_(memory), positions_(memory) {}

  // A handle is as good in a copy as in the original.
  SlotMap(const SlotMap&) = default;
  SlotMap(SlotMap&&) noexcept = default;
  SlotMap& operator=(SlotMap&&) noexcept = default;
  SlotMap& operator=(const SlotMap& other) {
    SlotMap copy(live_.get_allocator().resource);
    copy.live_ = other.live_;
    copy.handles_ = other.handles_;
    copy.positions_ = other.positions_;
    return *this = std::move(copy);
  }

  Handle insert(const P& particle) {
    this->guard().assert_not_updating();
    const auto position = static_cast<std::uint32_t>(live_.size());
    if (position == handles_.size()) [[unlikely]] {
      positions_.resize(position + std::size_t{1});
      handles_.push_back({position, 0});
    }
    live_.push_back(particle);
    positions_[handles_[position].slot] = position;
    return handles_[position];
  }

  bool spawn(const P& particle) {
    insert(particle);
    return true;
  }

  // Null for a stale handle. The pointer lasts until the next spawn or update.
  P* find(Handle handle) {
    settle();
    if (handle.slot >= positions_.size()) return nullptr;
    const std::uint32_t position = positions_[handle.slot];
    return position < live_.size() && handles_[position] == handle ? &live_[position] : nullptr;
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

  void reserve(std::size_t count) {
    this->guard().assert_not_updating();
    detail::make_room(live_, count);
    detail::make_room(handles_, count);
    detail::make_room(positions_, count);
  }

 protected:
  detail::Vector<P>& particles() { return live_; }
  const detail::Vector<P>& particles() const { return live_; }

  // For when the last particle has filled a hole. In a large map the handles follow one death
  // later, when the hole's has come from memory.
  void retire(std::size_t hole, std::size_t last) {
    const Move move{static_cast<std::uint32_t>(hole), static_cast<std::uint32_t>(last)};
    if (live_.size() < large) [[likely]] {
      return move_handle(move.hole, move.last);
    }
    settle();
    detail::prefetch(&handles_[hole]);
    unsettled_ = move;
  }

  void keep_first(std::size_t count) {
    settle();
    detail::shorten(live_, live_.data() + count);
  }

 private:
  friend detail::FilterBase<SlotMap, P>;

  void filter(auto lives) {
    P* const first = live_.data();
    P* last = first + live_.size();
    for (P* particle = first; particle != last;) {
      if (lives(*particle)) [[likely]] {
        ++particle;
      } else {
        detail::overwrite(*particle, std::move(*--last));
        retire(static_cast<std::size_t>(particle - first), static_cast<std::size_t>(last - first));
      }
    }
    keep_first(static_cast<std::size_t>(last - first));
  }

  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::size_t large = 8192;

  void settle() {
    if (unsettled_.hole == none) return;
    move_handle(unsettled_.hole, unsettled_.last);
    unsettled_ = {};
  }

  // The dead particle's position is left as it is, since no handle there can match any more.
  void move_handle(std::uint32_t hole, std::uint32_t last) {
    const Handle dead = handles_[hole];
    const Handle moved = handles_[last];
    handles_[hole] = moved;
    handles_[last] = {dead.slot, dead.generation + 1};
    positions_[moved.slot] = hole;
  }

  struct Move {
    std::uint32_t hole = none;
    std::uint32_t last = none;
  };

  Move unsettled_;
  detail::Vector<P> live_;
  detail::Vector<Handle> handles_;  // each live particle's, and then those to give out next
  detail::Vector<std::uint32_t> positions_;  // by slot
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
