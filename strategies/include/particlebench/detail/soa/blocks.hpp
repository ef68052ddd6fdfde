// Blocks of 16 particles, which any emitter may take and give back. They come from slabs, and never
// move. An emitter's blocks are a chain, from its last one back.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <stdexcept>
#include <type_traits>

#include "particlebench/detail/base/callbacks.hpp"
#include "particlebench/detail/base/storage.hpp"
#include "particlebench/detail/soa/page.hpp"

namespace particlebench::detail {

// One emitter's particles. They fill their blocks from the first slot.
struct Chain {
  std::uint32_t particles = 0;
  std::uint32_t blocks = 0;
  std::uint32_t last = 0;
  std::uint32_t listed_at = 0;  // where its blocks are in this frame's list
};

template <class P>
class SoaBlocks {
  static_assert(std::is_trivially_copyable_v<P>,
                "a structure of arrays splits a particle into bytes, so it must be trivially "
                "copyable. Make its members' copy constructors `= default`, or use in_place.hpp");

 public:
  SoaBlocks() = default;
  explicit SoaBlocks(std::pmr::memory_resource* memory)
      : slabs_(memory), blocks_(memory), list_(memory) {}

  // Block for block, so that chains are as good in the copy.
  SoaBlocks(const SoaBlocks& other, std::pmr::memory_resource* memory) : SoaBlocks(memory) {
    reserve(other.blocks_.size());
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      std::memcpy(blocks_[i].words, other.blocks_[i].words, block_lines * sizeof(CacheLine));
      blocks_[i].before = other.blocks_[i].before;
    }
    first_free_ = other.first_free_;
    free_ = other.free_;
  }
  SoaBlocks(SoaBlocks&&) noexcept = default;
  SoaBlocks& operator=(SoaBlocks&&) noexcept = default;

  std::pmr::memory_resource* memory() const { return blocks_.get_allocator().resource; }

  // A failure changes nothing. There is always room to list them all, so an update cannot fail.
  PARTICLEBENCH_NOINLINE void reserve(std::size_t total) {
    if (total <= blocks_.size()) return;
    if (total > UINT32_MAX / block_slots) throw_or_abort(std::length_error("too many particles"));
    const std::size_t more = std::max(total - blocks_.size(), blocks_.size() / 8);
    make_room(blocks_, blocks_.size() + more);
    make_room(list_, blocks_.size() + more);
    CacheLine* const slab = slabs_.emplace_back(more * block_lines, CacheLine{}, memory()).data();
    for (std::size_t i = 0; i < more; ++i)
      blocks_.push_back({reinterpret_cast<Bits*>(slab + i * block_lines)});
    for (std::size_t i = 1; i <= more; ++i)
      give_back(static_cast<std::uint32_t>(blocks_.size() - i));
  }

  void reserve_for(const Chain& chain, std::size_t more_particles) {
    const std::size_t wanted = blocks_for(chain.particles + more_particles) - chain.blocks;
    if (wanted > free_) reserve(blocks_.size() - free_ + wanted);
  }

  PARTICLEBENCH_INLINE void append(Chain& chain, const P& particle) {
    if (chain.particles % block_slots == 0) add_block(chain);
    page(blocks_[chain.last]).slot(0, chain.particles++ % block_slots).store(particle);
  }

  // Gives back the blocks that its particles no longer reach.
  PARTICLEBENCH_INLINE void trim(Chain& chain) {
    for (; chain.blocks > blocks_for(chain.particles); --chain.blocks)
      give_back(std::exchange(chain.last, blocks_[chain.last].before));
  }

  // A frame begins by listing the blocks that it will visit, so that it can read ahead.
  void begin_list() {
    list_.clear();
    // A chain would miss the cache link by link. The table comes faster whole, if it is well used.
    if (2 * std::size_t{free_} > blocks_.size()) return;
    for (std::size_t at = 0; at < blocks_.size() * sizeof(Block); at += 64)
      prefetch(blocks_.data(), at);
  }
  std::size_t listed() const { return list_.size(); }

  PARTICLEBENCH_INLINE void list(Chain& chain) {
    chain.listed_at = static_cast<std::uint32_t>(list_.size());
    for (std::uint32_t left = chain.blocks, block = chain.last; left != 0;
         --left, block = blocks_[block].before)
      list_.push_back(block);
    std::reverse(list_.begin() + chain.listed_at, list_.end());
  }

  // Updates and draws a listed chain. Its dead stay where they are. Returns how many there are.
  template <class Pass, class Writer>
  PARTICLEBENCH_INLINE std::size_t advance(const Chain chain, auto kernel, Writer& write) {
    std::size_t died = 0;
    each_listed(chain, [&](Block& block, const Page& particles,
                           std::size_t count) PARTICLEBENCH_INLINE_LAMBDA {
      if constexpr (!Draws<Writer>) Pass::read_next(particles);
      PageState state{.sound = block.sound};
      block.dead = static_cast<std::uint16_t>(Pass::run(particles, count, state, kernel, write));
      block.sound = static_cast<std::uint16_t>(state.sound);
      died += static_cast<std::size_t>(std::popcount(block.dead));
    });
    return died;
  }

  template <class Pass>
  PARTICLEBENCH_INLINE void draw(const Chain chain, auto& write) {
    each_listed(chain, [&](Block& block, const Page& particles,
                           std::size_t count) PARTICLEBENCH_INLINE_LAMBDA {
      Pass::draw(particles, low_bits(count) & ~std::uint64_t{block.dead}, write);
    });
  }

  // Fills each hole of a listed chain with its last particle, and then calls removed(the dead one).
  // That may move or end the chain, so chain() is asked each time.
  PARTICLEBENCH_INLINE void remove_dead(auto chain, auto removed) {
    const std::size_t first = chain().listed_at;
    for (std::size_t nth = chain().blocks; nth-- != 0;) {
      Block& block = blocks_[list_[first + nth]];
      for (std::uint32_t dead = std::exchange(block.dead, std::uint16_t{0}); dead != 0;) {
        const auto lane = static_cast<std::size_t>(31 - std::countl_zero(dead));
        dead ^= 1U << lane;
        const auto hole = page(block).slot(0, lane);
        const std::size_t last = --chain().particles;
        hole.visit([&](const P& particle) PARTICLEBENCH_INLINE_LAMBDA {
          hole.copy_from(
              page(blocks_[list_[first + last / block_slots]]).slot(0, last % block_slots));
          removed(particle);
        });
      }
    }
  }

  // Shows the group the nth block of a listed chain.
  void sample(const Chain& chain, std::size_t nth, auto& group) const {
    page(blocks_[list_[chain.listed_at + nth]])
        .for_each(low_bits(std::min(block_slots, chain.particles - nth * block_slots)), group);
  }

  // Calls visit(page, slots) from its last block back.
  void each_block(const Chain& chain, auto visit) const {
    std::uint32_t block = chain.last;
    for (std::size_t nth = chain.blocks; nth-- != 0; block = blocks_[block].before) {
      if (nth * block_slots < chain.particles)
        visit(page(blocks_[block]),
              low_bits(std::min(block_slots, chain.particles - nth * block_slots)));
    }
  }

 private:
  using Page = SoaPage<P, BlockLayout>;

  struct Block {
    Bits* words = nullptr;
    std::uint32_t before = 0;  // in its chain, or among the free
    std::uint16_t sound = 0;   // as in PageState
    std::uint16_t dead = 0;
  };

  static constexpr std::size_t block_lines =
      listed_words<P> + (block_slots * row_bytes<P> + 63) / 64;
  static constexpr std::size_t blocks_ahead = 4;

  static std::size_t blocks_for(std::size_t particles) {
    return (particles + block_slots - 1) / block_slots;
  }

  PARTICLEBENCH_INLINE static Page page(const Block& block) {
    return {block.words, reinterpret_cast<std::byte*>(block.words + listed_words<P> * block_slots)};
  }

  PARTICLEBENCH_INLINE void each_listed(const Chain& chain, auto step) {
    const std::uint32_t* const list = list_.data();
    Block* const blocks = blocks_.data();
    const std::size_t final = list_.size() - 1;
    for (std::size_t at = chain.listed_at, rest = chain.particles; rest != 0; ++at) {
      const std::size_t count = std::min(rest, block_slots);
      rest -= count;
      Page particles = page(blocks[list[at]]);
      particles.next_words = blocks[list[std::min(at + blocks_ahead, final)]].words;
      particles.slots_after = block_slots;
      step(blocks[list[at]], particles, count);
    }
  }

  PARTICLEBENCH_NOINLINE void add_block(Chain& chain) {
    assert(chain.blocks * block_slots == chain.particles);
    if (free_ == 0) reserve(blocks_.size() + 1);
    const std::uint32_t block = std::exchange(first_free_, blocks_[first_free_].before);
    --free_;
    blocks_[block] = {blocks_[block].words, std::exchange(chain.last, block)};
    ++chain.blocks;
  }

  void give_back(std::uint32_t block) {
    blocks_[block].before = std::exchange(first_free_, block);
    ++free_;
  }

  Vector<Vector<CacheLine>> slabs_;
  Vector<Block> blocks_;
  Vector<std::uint32_t> list_;
  std::uint32_t first_free_ = 0;
  Count free_;
};

}  // namespace particlebench::detail
