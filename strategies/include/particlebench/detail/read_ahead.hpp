// Prefetching for a SIMD pass. The hardware sees a page's words as many short streams, and starts
// each too late. Only a pass that draws does this: it is long enough to hide the cost when the
// caches are warm, and uses most of the listed fields.
#pragma once

#include <cstddef>
#include <cstdint>

#include "particlebench/detail/soa_page.hpp"

namespace particlebench::detail {

// A wider particle probably has fields that the pass does not use.
inline constexpr std::size_t most_words_ahead = 32;

template <class P, class Layout>
PARTICLEBENCH_INLINE void read_block(const Bits* page, std::size_t block) {
  const Bits* const first = page + block * Layout::template block_stride<P>;
  PARTICLEBENCH_UNROLL
  for (std::size_t i = 0; i < hot_words<P>; ++i) prefetch(first + i * Layout::word_stride);
}

// All at once, so that a small container waits for memory only once.
template <class P, class Layout>
PARTICLEBENCH_INLINE void read_first_page(const SoaPage<P, Layout>& page, std::size_t count) {
  if (!page.is_first) return;
  for (std::size_t block = 0; block * block_slots < count; ++block)
    read_block<P, Layout>(page.hot, block);
}

// The same block of the next page, and the place for the vertices of a later block.
template <class P, class Layout>
PARTICLEBENCH_INLINE void read_ahead(const SoaPage<P, Layout>& page, std::size_t block,
                                     const auto& write) {
  if (block * block_slots < page.slots_after) read_block<P, Layout>(page.next_hot, block);
  constexpr std::size_t block_bytes = block_slots * sizeof(*write.next);
  PARTICLEBENCH_UNROLL
  for (std::size_t at = 0; at < block_bytes; at += 64) prefetch(write.next, 2 * block_bytes + at);
}

}  // namespace particlebench::detail
