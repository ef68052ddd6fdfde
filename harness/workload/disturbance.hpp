// What the rest of a game does to the heap and the caches between two particle frames.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "os/system_memory.hpp"
#include "workload/random.hpp"

namespace particlebench::bench {

inline constexpr std::size_t replaced_each_frame = 64;

// Enough gaps that the particles never get a stretch of fresh heap.
inline double aged_blocks_for(double peak_particles) {
  return std::max(20000.0, 3 * peak_particles);
}

// Blocks of mixed sizes with gaps between them, some of which come and go each frame.
class AgedHeap {
 public:
  AgedHeap(std::uint64_t seed, std::uint64_t peak_particles) : random_(seed, 1) {
    blocks_.resize(static_cast<std::size_t>(aged_blocks_for(static_cast<double>(peak_particles))));
    for (Block& block : blocks_) block = allocate();
    random_.shuffle(blocks_);
    blocks_.resize(blocks_.size() / 2);
  }

  void churn() {
    for (std::size_t i = 0; i < replaced_each_frame; ++i) {
      Block& block = blocks_[random_.below(blocks_.size())];
      block.reset();
      block = allocate();
    }
  }

  static double bytes_for(double peak_particles) { return aged_blocks_for(peak_particles) * 400; }

 private:
  using Block = std::unique_ptr<char[]>;

  // From 16 bytes to 2 KB, with each doubling equally likely.
  Block allocate() {
    const std::size_t lowest = std::size_t{16} << random_.below(7);
    Block block(new char[lowest + random_.below(lowest)]);
    block[0] = 1;
    return block;
  }

  Random random_;
  std::vector<Block> blocks_;
};

class CacheDisplacer {
 public:
  // Written once, since pages that were only ever read all share one zero page.
  explicit CacheDisplacer(std::size_t bytes) : buffer_(bytes) {
    std::memset(buffer_.data(), 1, bytes);
  }

  void displace() const {
    const auto* const bytes = static_cast<const volatile char*>(buffer_.data());
    for (std::size_t offset = 0; offset < buffer_.size(); offset += 64)
      static_cast<void>(bytes[offset]);
  }

 private:
  os::AnonymousMemory buffer_;
};

}  // namespace particlebench::bench
