// What a container says of itself, and the handle that a pool gives out.
#pragma once

#include <cstdint>

namespace particlebench {

enum class WhenFull : std::uint8_t { grow, reject, evict };

struct Traits {
  bool keeps_order = false;       // for_each visits the oldest first
  bool stable_addresses = false;  // a live particle never moves
  bool handles = false;           // models HandleContainer
  WhenFull when_full = WhenFull::grow;
  bool keeps_grouping = true;  // each emitter's particles, and so its vertices, lie together
};

// As the first argument of an update: the survivors and their vertices stay in their order.
inline constexpr struct KeepOrder {
} keep_order;

// One playing copy of an effect in a pool. A default handle is stale, as is that of a killed
// instance, until its slot's 2^31st reuse.
struct Instance {
  std::uint32_t slot = UINT32_MAX;  // small, so a game can index a table of its own with it
  std::uint32_t generation = 0;
  bool operator==(const Instance&) const = default;
};

}  // namespace particlebench
