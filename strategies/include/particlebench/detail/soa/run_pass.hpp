// What a frame does with one emitter's run: update it, remove its dead, and draw it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "particlebench/detail/soa/compact.hpp"
#include "particlebench/detail/soa/emitter_runs.hpp"
#include "particlebench/detail/soa/simd_pass.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <class P>
struct RunPass {
  using Block = RunBlock<P>;

  // Its dead stay where they are. Returns how many there are.
  //
  // No draw is compiled into this, so a particle's last bits do not depend on whether or where it
  // is drawn: with fused multiply-adds, they depend on the code around the kernel.
  template <class Kernel>
  PARTICLEBENCH_INLINE std::size_t update(Kernel kernel) const {
    DrawNothing nothing;
    std::size_t died = 0;
    for (auto at = start; !at.at_end(); at.advance()) {
      Block& block = at.block();
      PageState state{.slots_with_valid_data = block.slots_with_valid_data};
      constexpr bool in_packs = KernelTakesPacks<P, Kernel>;
      const auto page = reading_ahead<in_packs, !SimdPass::unrolls<P, Kernel, DrawNothing>>(block);
      block.dead =
          static_cast<std::uint16_t>(SimdPass::run(page, at.count(), state, kernel, nothing));
      block.slots_with_valid_data = static_cast<std::uint16_t>(state.slots_with_valid_data);
      died += static_cast<std::size_t>(std::popcount(block.dead));
    }
    return died;
  }

  template <class Writer>
  PARTICLEBENCH_INLINE void draw(Writer& write, bool is_cached) const {
    for (auto at = start; !at.at_end(); at.advance()) {
      const Block& block = at.block();
      const auto page =
          is_cached ? block.page() : reading_ahead<WriterTakesPacks<P, Writer>>(block);
      if (!WriterTakesPacks<P, Writer> && block.dead == 0 && write.room() >= at.count()) {
        draw_in_a_row(page, at.count(), write);
      } else {
        SimdPass::draw(page, at.live(), write, block.slots_with_valid_data);
      }
    }
  }

  // The last particle fills each of that many holes.
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void fill_holes(std::size_t holes) const {
    std::size_t slots = run.slots;
    const Block* last = start.blocks + run.last;
    run.slots -= static_cast<std::uint32_t>(holes);
    for (Block* block = start.blocks + run.last; holes != 0;
         block = start.blocks + block->previous) {
      for (std::uint32_t dead = std::exchange(block->dead, std::uint16_t{0}); dead != 0; --holes) {
        const auto lane = static_cast<std::size_t>(31 - std::countl_zero(dead));
        dead ^= 1U << lane;
        block->page().slot(0, lane).copy_from(last->page().slot(0, --slots % block_slots));
        if (slots % block_slots == 0) last = start.blocks + last->previous;
      }
    }
  }

  // Every particle behind the first hole moves up.
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void close_holes_in_order(std::size_t holes) const {
    auto at = start;
    while (at.block().dead == 0) at.advance();
    compact_pages<P, block_slots>(at);
    for (; !at.at_end(); at.advance()) at.block().dead = at.block().slots_with_valid_data = 0;
    run.slots -= static_cast<std::uint32_t>(holes);
  }

  RunCursor<Block> start;
  EmitterRun& run;

 private:
  // A long pass over packs spreads its requests among them, which is faster than one burst. Packs
  // never load the rows.
  template <bool InPacks, bool IsLong = true>
  PARTICLEBENCH_INLINE static SoaPage<P> reading_ahead(const Block& block) {
    constexpr std::size_t lines = InPacks ? Block::word_lines : Block::lines;
    SoaPage<P> page = block.page();
    if constexpr (InPacks && IsLong) {
      page.next_words = block.ahead;
      page.slots_after = block_slots;
    } else if constexpr (lines <= 32) {
      PARTICLEBENCH_UNROLL
      for (std::size_t line = 0; line < lines; ++line) prefetch(block.ahead, line * 64);
    }
    return page;
  }

  // One particle at a time, in a loop so plain that the optimiser may vectorise it. Calling
  // `write` itself, which checks for room each time, loses much of the gain under Clang.
  template <class Writer>
  PARTICLEBENCH_INLINE static void draw_in_a_row(const SoaPage<P> page, std::size_t count,
                                                 Writer& write) {
    write.template read_ahead<block_slots>();
    for (std::size_t lane = 0; lane < count; ++lane) {
      page.slot(0, lane).visit([&](const P& particle) PARTICLEBENCH_INLINE_LAMBDA {
        typename Writer::Vertex vertex{};
        write.draw(particle, vertex);
        write.next[lane] = vertex;
      });
    }
    write.next += count;
  }
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
