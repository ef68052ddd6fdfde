// The memory of a SoaEmitters: a row of blocks of 16 particles, in which each emitter has one run.
//
// A run that outgrows its place moves to the free blocks at the end. When those are used up, all
// runs are laid out again. Only the row's entries move, and never the particles that they point to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <stdexcept>
#include <type_traits>

#include "particlebench/detail/base/storage.hpp"
#include "particlebench/detail/soa/page.hpp"

namespace particlebench::detail {

PARTICLEBENCH_INLINE constexpr std::size_t blocks_for(std::size_t slots) {
  return (slots + block_slots - 1) / block_slots;
}

struct EmitterRun {
  PARTICLEBENCH_INLINE std::size_t blocks() const { return blocks_for(slots); }

  std::uint32_t first = 0;     // block
  std::uint32_t capacity = 0;  // in blocks
  std::uint32_t slots = 0;     // in use, from the first. Only during an update are any dead
};

template <class P>
struct RunBlock {
  static constexpr std::size_t word_lines = listed_words<P>;
  static constexpr std::size_t lines = word_lines + (block_slots * row_bytes<P> + 63) / 64;
  static constexpr std::uint32_t vacant = UINT32_MAX;

  PARTICLEBENCH_INLINE SoaPage<P, BlockLayout> page() const {
    return {words, reinterpret_cast<std::byte*>(words + listed_words<P> * block_slots)};
  }

  void copy_from(const RunBlock& other) {
    std::memcpy(words, other.words, lines * sizeof(CacheLine));
    slots_with_valid_data = other.slots_with_valid_data, dead = 0;
  }

  Bits* words = nullptr;
  const Bits* ahead = words;                // of the block to ask for while working on this one
  std::uint32_t bound_for = vacant;         // only while the runs are laid out
  std::uint16_t slots_with_valid_data = 0;  // as in PageState
  std::uint16_t dead = 0;
};

template <class P>
class EmitterRuns {
  static_assert(std::is_trivially_copyable_v<P>,
                "a structure of arrays splits a particle into bytes, so it must be trivially "
                "copyable. Make its members' copy constructors `= default`, or use in_place.hpp");

 public:
  using Block = RunBlock<P>;

  EmitterRuns() = default;
  explicit EmitterRuns(std::pmr::memory_resource* memory) : slabs_(memory), blocks_(memory) {}

  // Block for block, so that runs are as good in the copy.
  EmitterRuns(const EmitterRuns& other, std::pmr::memory_resource* memory) : EmitterRuns(memory) {
    grow_to(other.size());
    for (end_ = 0; end_ < other.end_; ++end_) blocks_[end_].copy_from(other.blocks_[end_]);
  }
  EmitterRuns(EmitterRuns&&) noexcept = default;
  EmitterRuns& operator=(EmitterRuns&&) noexcept = default;

  std::pmr::memory_resource* memory() const { return blocks_.get_allocator().resource; }

  std::size_t size() const { return blocks_.size(); }
  PARTICLEBENCH_INLINE Block* of(const EmitterRun& run) { return blocks_.data() + run.first; }
  PARTICLEBENCH_INLINE const Block* of(const EmitterRun& run) const {
    return blocks_.data() + run.first;
  }

  void reserve(std::size_t particles, std::size_t emitters) {
    const std::size_t needed =
        particles / block_slots + std::min(particles, std::max<std::size_t>(emitters, 1));
    if (particles != 0) grow_to(with_spare(needed, particles, emitters, 4));
  }

  // Copies the runs into one new slab, in the frame's order. A failure changes nothing.
  void shrink_to_fit(auto& table) {
    std::size_t needed = 0;
    for (std::size_t place = 0; place < table.size(); ++place) needed += table[place].run.blocks();
    EmitterRuns tight(memory());
    tight.grow_to(needed);
    for (std::size_t place = 0; place < table.size(); ++place) {
      EmitterRun& run = table[place].run;
      for (std::size_t i = 0; i < run.blocks(); ++i)
        tight.blocks_[tight.end_ + i].copy_from(of(run)[i]);
      run.first = static_cast<std::uint32_t>(tight.end_);
      run.capacity = static_cast<std::uint32_t>(run.blocks());
      tight.end_ += run.capacity;
    }
    *this = std::move(tight);
  }

  // The run must have room.
  PARTICLEBENCH_INLINE void append(EmitterRun& run, const P& particle) {
    Block& block = of(run)[run.slots / block_slots];
    if (run.slots % block_slots == 0) block.slots_with_valid_data = block.dead = 0;
    block.page().slot(0, run.slots++ % block_slots).store(particle);
  }

  // Makes room in one of the table's runs for more particles. A failure changes nothing.
  PARTICLEBENCH_NOINLINE void widen(EmitterRun& run, std::size_t more, auto& table) {
    const std::size_t wanted = blocks_for(run.slots + more);
    // A quarter more each time keeps the moves in proportion to the births.
    const std::size_t roomy = wanted + wanted / 4;
    if (run.first + run.capacity == end_ && run.first + wanted <= size()) {
      run.capacity = static_cast<std::uint32_t>(wanted);
    } else if (end_ + roomy <= size()) {
      std::swap_ranges(of(run), of(run) + run.blocks(), blocks_.data() + end_);
      run.first = static_cast<std::uint32_t>(end_);
      run.capacity = static_cast<std::uint32_t>(roomy);
    } else {
      return lay_out(run, more, table);
    }
    end_ = run.first + run.capacity;
  }

  // As detail::touch_pages, unless most of them are empty.
  PARTICLEBENCH_INLINE void touch_pages(std::size_t particles) const {
    constexpr std::size_t step =
        std::max<std::size_t>(memory_page_bytes / sizeof(CacheLine) / Block::lines, 1);
    if (end_ * block_slots > 4 * particles) return;
    for (std::size_t i = 0; i < end_ && i < step * most_pages_to_touch; i += step)
      prefetch<true>(blocks_[i].words);
  }

  // Calls visit(page, its living slots), in order.
  void each_block(const EmitterRun& run, auto visit) const {
    for (std::size_t nth = 0; nth < run.blocks(); ++nth)
      visit(of(run)[nth].page(), living(run, nth));
  }

  PARTICLEBENCH_INLINE std::uint64_t living(const EmitterRun& run, std::size_t nth) const {
    return low_bits(std::min(block_slots, run.slots - nth * block_slots)) &
           ~std::uint64_t{of(run)[nth].dead};
  }

 private:
  // Free blocks make laying out rare. The pool has a `share`th more than it needs, if that keeps
  // it within twice its particles' bytes, tables included, and an eighth more in any case.
  static std::size_t with_spare(std::size_t needed, std::size_t particles, std::size_t emitters,
                                std::size_t share) {
    const std::size_t affordable = particles / block_slots * 13 / 8;
    return std::max(needed + std::max(needed / 8, emitters / 16),
                    std::min(needed + needed / share, affordable));
  }

  void grow_to(std::size_t total) {
    if (total <= size()) return;
    if (total > UINT32_MAX / block_slots) throw_or_abort(std::length_error("too many particles"));
    const std::size_t more = total - size();
    blocks_.reserve(total);
    CacheLine* const slab = slabs_.emplace_back(more * Block::lines, CacheLine{}, memory()).data();
    for (std::size_t i = 0; i < more; ++i)
      blocks_.push_back({reinterpret_cast<Bits*>(slab + i * Block::lines)});
  }

  void lay_out(EmitterRun& growing, std::size_t more, auto& table) {
    const auto wanted = [&](const EmitterRun& run) {
      return blocks_for(run.slots + (&run == &growing ? more : 0));
    };
    std::size_t needed = 0;
    std::size_t particles = more;
    for (std::size_t place = 0; place < table.size(); ++place) {
      needed += wanted(table[place].run);
      particles += table[place].run.slots;
    }
    if (size() < with_spare(needed, particles, table.size(), 4))
      grow_to(with_spare(needed, particles, table.size(), 2));

    // Half of the free blocks let the runs grow where they are.
    const std::uint64_t shared = (size() - needed) / 2;
    end_ = 0;
    for (std::size_t place = 0; place < table.size(); ++place) {
      EmitterRun& run = table[place].run;
      for (std::size_t i = 0; i < run.blocks(); ++i)
        of(run)[i].bound_for = static_cast<std::uint32_t>(end_ + i);
      run.first = static_cast<std::uint32_t>(end_);
      run.capacity = static_cast<std::uint32_t>(wanted(run) + wanted(run) * shared / needed);
      end_ += run.capacity;
    }
    for (Block& block : blocks_) {
      while (block.bound_for != Block::vacant)
        std::swap(block, blocks_[std::exchange(block.bound_for, Block::vacant)]);
    }
  }

  Vector<Vector<CacheLine>> slabs_;
  Vector<Block> blocks_;
  Count end_;
};

}  // namespace particlebench::detail
