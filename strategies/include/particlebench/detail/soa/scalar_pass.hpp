// A pass over a page of a structure of arrays, one particle at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "particlebench/detail/base/one_at_a_time.hpp"
#include "particlebench/detail/soa/page.hpp"

namespace particlebench::detail {

template <class P, class Words, class Kernel, class Writer>
PARTICLEBENCH_INLINE bool update_slot(SoaSlot<P, Words> slot, Kernel& kernel, Writer& write) {
  if constexpr (SoaSlot<P, Words>::is_whole) {
    if (!kernel(slot.whole())) return false;
    write(static_cast<const P&>(slot.whole()));
    return true;
  } else {
    Blank<P> particle;
    slot.load(particle.bytes());
    const bool lives = static_cast<bool>(kernel(particle.value));
    slot.store(particle.value);
    if (lives) write(static_cast<const P&>(particle.value));
    return lives;
  }
}

struct ScalarPass : AlwaysPlain {
  using Pass = ScalarPass;
  template <class P, class Kernel, class Writer>
  static constexpr bool unrolls = !Draws<Writer>;

  template <class P>
  PARTICLEBENCH_INLINE static std::uint64_t run(const SoaPage<P> page, std::size_t count,
                                                PageState& state, auto& kernel, auto& write) {
    const std::uint64_t holes = state.dead;
    state.slots_with_valid_data = 0;
    std::uint64_t died = 0;
    for (std::size_t first = 0; first < count; first += block_slots) {
      const std::size_t lanes = std::min(block_slots, count - first);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        if (holes != 0 && (holes >> (first + lane) & 1) != 0) continue;
        if (!update_slot(page.slot(first / block_slots, lane), kernel, write)) [[unlikely]] {
          died |= std::uint64_t{1} << (first + lane);
        }
      }
    }
    return died;
  }

  static void draw(auto page, std::uint64_t live, auto& write) { page.for_each(live, write); }
};

}  // namespace particlebench::detail
