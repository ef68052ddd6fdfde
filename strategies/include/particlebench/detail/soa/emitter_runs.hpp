// The memory of a SoaEmitters: blocks of 16 particles, of which each emitter has a linked list, its
// run. A block that is emptied goes to any emitter. Cold blocks come faster in the order of their
// addresses, so each frame moves a few back into that order, and no frame moves them all.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "particlebench/detail/base/storage.hpp"
#include "particlebench/detail/soa/page.hpp"

namespace particlebench::detail {

PARTICLEBENCH_INLINE constexpr std::size_t blocks_for(std::size_t slots) {
  return (slots + block_slots - 1) / block_slots;
}

struct EmitterRun {
  std::uint32_t owner = 0;  // the slot of its emitter
  std::uint32_t first = 0;  // block
  std::uint32_t last = 0;
  std::uint32_t blocks = 0;  // only during an update are there more than its slots need
  std::uint32_t slots = 0;   // in use, from the first. Only during an update are any dead
};

template <class P>
struct RunBlock {
  static constexpr std::size_t word_lines = listed_words<P>;
  static constexpr std::size_t lines = word_lines + (block_slots * row_bytes<P> + 63) / 64;

  PARTICLEBENCH_INLINE SoaPage<P> page() const {
    return {words, reinterpret_cast<std::byte*>(words + listed_words<P> * block_slots)};
  }

  Bits* words = nullptr;
  const Bits* ahead = words;  // of the block to ask for while working on this one
  std::uint32_t owner = 0;
  std::uint32_t previous = 0;
  std::uint32_t next = 0;
  std::uint16_t slots_with_valid_data = 0;  // as in PageState
  std::uint16_t dead = 0;
};

// Goes through a run's blocks in order.
template <class Block>
struct RunCursor {
  PARTICLEBENCH_INLINE bool at_end() const { return rest == 0; }
  PARTICLEBENCH_INLINE Block& block() const { return blocks[at]; }
  PARTICLEBENCH_INLINE auto page() const { return block().page(); }
  PARTICLEBENCH_INLINE std::size_t count() const { return std::min(rest, block_slots); }
  PARTICLEBENCH_INLINE std::uint64_t live() const {
    return low_bits(count()) & ~std::uint64_t{block().dead};
  }

  PARTICLEBENCH_INLINE void advance() {
    rest -= count();
    at = block().next;
  }

  Block* blocks;
  std::size_t at;
  std::size_t rest;  // of the run's slots
};

template <class P>
class EmitterRuns {
  static_assert(std::is_trivially_copyable_v<P>,
                "a structure of arrays splits a particle into bytes, so it must be trivially "
                "copyable. Make its members' copy constructors `= default`, or use in_place.hpp");

 public:
  using Block = RunBlock<P>;

  EmitterRuns() = default;
  explicit EmitterRuns(std::pmr::memory_resource* memory)
      : slabs_(memory), blocks_(memory), free_bits_(memory) {}

  // Copies the table's runs into one slab, and points them there. A failure changes nothing.
  EmitterRuns(const EmitterRuns& other, auto& table, std::pmr::memory_resource* memory)
      : EmitterRuns(memory) {
    grow_by(other.blocks_.size() - other.free_);
    for (std::size_t place = 0; place < table.size(); ++place) {
      EmitterRun& run = table[place].run;
      for (auto from = other.cursor(std::exchange(run, {.owner = run.owner, .slots = run.slots}));
           !from.at_end(); from.advance())
        std::memcpy(extend(run).words, from.block().words, Block::lines * sizeof(CacheLine));
    }
  }
  EmitterRuns(EmitterRuns&&) noexcept = default;
  EmitterRuns& operator=(EmitterRuns&&) noexcept = default;

  std::pmr::memory_resource* memory() const { return blocks_.get_allocator().resource; }

  PARTICLEBENCH_INLINE RunCursor<Block> cursor(const EmitterRun& run) {
    return {blocks_.data(), run.first, run.slots};
  }
  PARTICLEBENCH_INLINE RunCursor<const Block> cursor(const EmitterRun& run) const {
    return {blocks_.data(), run.first, run.slots};
  }

  void reserve(std::size_t particles, std::size_t emitters) {
    const std::size_t needed =
        particles / block_slots + std::min(particles, std::max<std::size_t>(emitters, 1));
    grow_by(needed - std::min(needed, blocks_.size()));
  }

  // A slab is zeroed, so small ones keep the frames that add them short. A failure changes nothing.
  PARTICLEBENCH_INLINE void make_room(const EmitterRun& run, std::size_t more) {
    if (const std::size_t wanted = blocks_for(run.slots + more) - run.blocks; wanted > free_)
        [[unlikely]] {
      grow_by(std::max(wanted - free_, blocks_.size() / 16));
    }
  }

  // There must be room.
  PARTICLEBENCH_INLINE void append(EmitterRun& run, const P& particle) {
    const Block& block = run.slots % block_slots == 0 ? extend(run) : blocks_[run.last];
    block.page().slot(0, run.slots++ % block_slots).store(particle);
  }

  // Takes back the blocks that it no longer needs. They stay linked forwards until they are reused.
  PARTICLEBENCH_INLINE void trim(EmitterRun& run) {
    for (; run.blocks > blocks_for(run.slots); --run.blocks)
      set_free(std::exchange(run.last, blocks_[run.last].previous), true);
  }

  // Goes on with the sweep that packs the runs in the table's order.
  PARTICLEBENCH_NOINLINE void defragment(auto& table) {
    constexpr std::size_t move_cost = 8;  // against 1 for passing a block
    const std::size_t budget = (blocks_.size() - free_) / 4;
    for (std::size_t spent = 0; sweep_.place < table.size(); ++sweep_.place) {
      if (spent > budget || free_ == 0) return;
      const EmitterRun& run = table[sweep_.place].run;
      if (sweep_.start + run.blocks > blocks_.size()) break;
      for (std::uint32_t at = run.first, to = sweep_.start; to != sweep_.start + run.blocks;
           at = blocks_[to++].next) {
        if (at == to) continue;
        if (spent > budget) return;
        spent += move_cost;
        if (next_free(to) != to) move(to, next_free(to), table);
        move(at, to, table);
      }
      sweep_.start += run.blocks;
      spent += run.blocks;
    }
    sweep_ = {};
  }

  // As detail::touch_pages, unless most of them are empty.
  PARTICLEBENCH_INLINE void touch_pages(std::size_t particles) const {
    constexpr std::size_t step =
        std::max<std::size_t>(memory_page_bytes / sizeof(CacheLine) / Block::lines, 1);
    if (blocks_.size() * block_slots > 4 * particles) return;
    for (std::size_t i = 0; i < blocks_.size() && i < step * most_pages_to_touch; i += step)
      prefetch<true>(blocks_[i].words);
  }

 private:
  // There must be one.
  std::uint32_t next_free(std::size_t from) const {
    std::size_t word = from / 64;
    std::uint64_t bits = free_bits_[word] >> from % 64 << from % 64;
    while (bits == 0) bits = free_bits_[word = word + 1 == free_bits_.size() ? 0 : word + 1];
    return static_cast<std::uint32_t>(word * 64) +
           static_cast<std::uint32_t>(std::countr_zero(bits));
  }

  void set_free(std::size_t index, bool is_free) {
    free_bits_[index / 64] ^= std::uint64_t{1} << index % 64;
    free_ = is_free ? free_ + 1 : free_ - 1;
  }

  PARTICLEBENCH_NOINLINE Block& extend(EmitterRun& run) {
    const std::uint32_t index = next_free(run.blocks == 0 ? 0 : run.last);
    set_free(index, false);
    (run.blocks++ == 0 ? run.first : blocks_[run.last].next) = index;
    return blocks_[index] = {.words = blocks_[index].words,
                             .owner = run.owner,
                             .previous = std::exchange(run.last, index)};
  }

  void move(std::uint32_t from, std::uint32_t to, auto& table) {
    Block block = blocks_[from];
    std::memcpy(blocks_[to].words, std::exchange(block.words, blocks_[to].words),
                Block::lines * sizeof(CacheLine));
    blocks_[to] = block;
    EmitterRun& run = table.run_of(block.owner);
    (from == run.first ? run.first : blocks_[block.previous].next) = to;
    (from == run.last ? run.last : blocks_[block.next].previous) = to;
    set_free(from, true);
    set_free(to, false);
  }

  PARTICLEBENCH_NOINLINE void grow_by(std::size_t more) {
    if (more == 0) return;
    const std::size_t before = blocks_.size();
    if (more > UINT32_MAX / block_slots - before)
      throw_or_abort(std::length_error("too many particles"));
    detail::make_room(blocks_, before + more);
    free_bits_.resize((before + more + 63) / 64);
    CacheLine* const slab = slabs_.emplace_back(more * Block::lines, CacheLine{}, memory()).data();
    for (std::size_t i = 0; i < more; ++i) {
      blocks_.push_back({reinterpret_cast<Bits*>(slab + i * Block::lines)});
      set_free(before + i, true);
    }
  }

  Vector<Vector<CacheLine>> slabs_;
  Vector<Block> blocks_;
  Vector<std::uint64_t> free_bits_;
  Count free_;
  struct {
    std::size_t place;    // of the run that it has reached
    std::uint32_t start;  // the block where that belongs
  } sweep_{};
};

}  // namespace particlebench::detail
