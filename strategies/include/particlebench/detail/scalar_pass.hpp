// A pass over a page of a structure of arrays, one particle at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "particlebench/detail/payload_view.hpp"
#include "particlebench/detail/soa_page.hpp"

namespace particlebench::detail {

struct OneLane {
  template <class T>
  using Of = std::remove_cv_t<T>;
  static constexpr std::size_t lanes = 1;
  static constexpr bool all_lanes_active() { return true; }

  template <class T, std::size_t Count>
  PARTICLEBENCH_INLINE static void add_to_all(std::byte* words, float number) {
    for (std::size_t i = 0; i < Count; ++i) reinterpret_cast<T*>(words)[i] += number;
  }
};

// The optimiser drops the copies of words that the kernel leaves alone, but not of a long payload.
template <class P, class Kernel>
concept SparesPayload = HasPayload<P> && sizeof(P::payload) == row_bytes<P> &&
                        std::is_invocable_v<Kernel&, OnlyListedFieldsOf<P, OneLane>&>;

template <class P, class Words, class Kernel, class Write>
PARTICLEBENCH_INLINE bool update_slot(SoaSlot<P, Words> slot, Kernel& kernel, Write& write) {
  if constexpr (std::is_empty_v<Write> && SparesPayload<P, Kernel>) {
    OnlyListedFieldsOf<P, OneLane> view(Unset{});
    auto* const words = reinterpret_cast<std::byte*>(&view);
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < listed_words<P>; ++i)
      std::memcpy(words + i * word_bytes, slot.word(i), word_bytes);
    view.payload.attach(slot.row);
    const bool lives = kernel(view);
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < listed_words<P>; ++i)
      std::memcpy(slot.word(i), words + i * word_bytes, word_bytes);
    view.payload.write_back();
    return lives;
  } else {
    Blank<P> particle;
    slot.load(particle);
    const bool lives = kernel(particle.value);
    slot.store(particle.value);
    if (lives) write(static_cast<const P&>(particle.value));
    return lives;
  }
}

struct ScalarPass {
  // Updates and draws the first `count` slots, except `holes`. Returns the bits of those that died.
  template <class P, class Layout>
  PARTICLEBENCH_INLINE static std::uint64_t run(const SoaPage<P, Layout> page, std::size_t count,
                                                std::uint64_t holes, auto& kernel, auto& write) {
    std::uint64_t died = 0;
    for (std::size_t first = 0; first < count; first += block_slots) {
      const std::size_t lanes = std::min(block_slots, count - first);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        if ((holes >> (first + lane) & 1) != 0) continue;
        if (!update_slot(page.slot(first / block_slots, lane), kernel, write)) [[unlikely]] {
          died |= std::uint64_t{1} << (first + lane);
        }
      }
    }
    return died;
  }
};

}  // namespace particlebench::detail
