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
    each_block([&](Block& block, std::size_t count) PARTICLEBENCH_INLINE_LAMBDA {
      PageState state{.slots_with_valid_data = block.slots_with_valid_data};
      constexpr bool in_packs = KernelTakesPacks<P, Kernel>;
      const auto page = reading_ahead<in_packs, !SimdPass::unrolls<P, Kernel, DrawNothing>>(block);
      block.dead = static_cast<std::uint16_t>(SimdPass::run(page, count, state, kernel, nothing));
      block.slots_with_valid_data = static_cast<std::uint16_t>(state.slots_with_valid_data);
      died += static_cast<std::size_t>(std::popcount(block.dead));
    });
    return died;
  }

  template <class Writer>
  PARTICLEBENCH_INLINE void draw(Writer& write, bool is_cached) const {
    each_block([&](const Block& block, std::size_t count) PARTICLEBENCH_INLINE_LAMBDA {
      const auto page =
          is_cached ? block.page() : reading_ahead<WriterTakesPacks<P, Writer>>(block);
      if constexpr (!WriterTakesPacks<P, Writer>) {
        if (block.dead == 0 && write.room() >= count) return draw_in_a_row(page, count, write);
      }
      SimdPass::draw(page, low_bits(count) & ~std::uint64_t{block.dead}, write,
                     block.slots_with_valid_data);
    });
  }

  // The last particle fills each hole.
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void fill_holes() const {
    std::size_t slots = run.slots;
    for (std::size_t nth = run.blocks(); nth-- != 0;) {
      for (std::uint32_t dead = std::exchange(blocks[nth].dead, std::uint16_t{0}); dead != 0;) {
        const auto lane = static_cast<std::size_t>(31 - std::countl_zero(dead));
        dead ^= 1U << lane;
        --slots;
        blocks[nth].page().slot(0, lane).copy_from(
            blocks[slots / block_slots].page().slot(0, slots % block_slots));
      }
    }
    run.slots = static_cast<std::uint32_t>(slots);
  }

  // Every particle behind the first hole moves up.
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void close_holes_in_order() const {
    std::size_t whole = 0;
    while (blocks[whole].dead == 0) ++whole;
    const BlocksWithHoles with_holes{blocks + whole, run.slots - whole * block_slots};
    const std::size_t kept = compact_pages<P, block_slots>(with_holes);
    for (std::size_t nth = whole; nth < run.blocks(); ++nth)
      blocks[nth].dead = blocks[nth].slots_with_valid_data = 0;
    run.slots = static_cast<std::uint32_t>(whole * block_slots + kept);
  }

  Block* blocks;
  EmitterRun& run;

 private:
  // As compact_pages wants them.
  struct BlocksWithHoles {
    std::size_t used() const { return slots; }
    std::uint64_t live(std::size_t nth) const {
      return low_bits(std::min(block_slots, slots - nth * block_slots)) &
             ~std::uint64_t{blocks[nth].dead};
    }
    PARTICLEBENCH_INLINE void with_page(std::size_t nth, auto use) const {
      use(blocks[nth].page());
    }
    std::byte* row(std::size_t index) const {
      return blocks[index / block_slots].page().slot(0, index % block_slots).row;
    }

    const Block* blocks;
    std::size_t slots;
  };

  // A long pass over packs spreads its requests among them, which is faster than one burst. Packs
  // never load the rows.
  template <bool InPacks, bool IsLong = true>
  PARTICLEBENCH_INLINE static SoaPage<P, BlockLayout> reading_ahead(const Block& block) {
    constexpr std::size_t lines = InPacks ? Block::word_lines : Block::lines;
    SoaPage<P, BlockLayout> page = block.page();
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
  PARTICLEBENCH_INLINE static void draw_in_a_row(const SoaPage<P, BlockLayout> page,
                                                 std::size_t count, Writer& write) {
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

  PARTICLEBENCH_INLINE void each_block(auto step) const {
    Block* block = blocks;
    for (std::size_t rest = run.slots; rest != 0; ++block) {
      const std::size_t count = std::min(rest, block_slots);
      rest -= count;
      step(*block, count);
    }
  }
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
