// The proof of an allocator's work. Every block is filled when it is allocated and read back when
// it is freed, so blocks that overlap, or that the allocator writes into, change the checksum.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "particlebench/bench/allocator_driver.hpp"
#include "particlebench/bench/checksum.hpp"

namespace particlebench::bench {

// One for each thread.
class BlockChecker {
 public:
  // `owner` tells apart the threads that have slots of their own.
  BlockChecker(std::uint64_t owner, std::size_t alignment) : owner_(owner), alignment_(alignment) {}

  void play(AllocatorDriver& driver, std::span<const AllocatorOp> ops, void** slots) {
    for (const AllocatorOp& op : ops) {
      if (op.is_free) read_back(op, slots[op.slot]);
      driver.play({&op, 1}, slots, alignment_);
      if (!op.is_free) fill(op, slots[op.slot]);
    }
  }

  void read_back(AllocatorOp op, const void* block) {
    const std::uint64_t word = word_for(op);
    std::uint64_t sum = 0;
    for_each_word(op, [&](std::size_t offset, std::size_t bytes) {
      std::uint64_t found = word;
      std::memcpy(&found, static_cast<const char*>(block) + offset, bytes);
      if (found != word) fault_ = "a live block's contents changed";
      sum += found;
    });
    checksum_ = fold(checksum_, sum);
  }

  std::uint64_t checksum() const { return checksum_; }
  const char* fault() const { return fault_; }

 private:
  std::uint64_t word_for(AllocatorOp op) const { return mix(fold(owner_, op.slot)); }

  static void for_each_word(AllocatorOp op, auto step) {
    std::size_t offset = 0;
    for (; offset + 8 <= op.bytes; offset += 8)
      step(offset, std::integral_constant<std::size_t, 8>{});
    step(offset, op.bytes - offset);
  }

  void fill(AllocatorOp op, void* block) {
    // A malloc may align a block less if nothing that needs more would fit it.
    const std::size_t needed = op.bytes < alignment_ ? pointer_alignment : alignment_;
    if (reinterpret_cast<std::uintptr_t>(block) % needed != 0) fault_ = "a block is misaligned";
    const std::uint64_t word = word_for(op);
    for_each_word(op, [&](std::size_t offset, std::size_t bytes) {
      std::memcpy(static_cast<char*>(block) + offset, &word, bytes);
    });
  }

  std::uint64_t owner_;
  std::size_t alignment_;
  std::uint64_t checksum_ = 0;
  const char* fault_ = nullptr;
};

}  // namespace particlebench::bench
