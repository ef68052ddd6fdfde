// What the rest of a game does to the heap and the caches between two particle frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "os/system_memory.hpp"
#include "workload/random.hpp"

namespace particlebench::bench {

// Blocks of mixed sizes with gaps between them, some of which come and go each frame.
class AgedHeap {
 public:
  AgedHeap(std::uint64_t seed, std::uint64_t peak_particles);
  void churn();

  static double bytes_for(double peak_particles);

 private:
  using Block = std::unique_ptr<char[]>;
  Block allocate();

  Random random_;
  std::vector<Block> blocks_;
};

class CacheDisplacer {
 public:
  explicit CacheDisplacer(std::size_t bytes);
  void displace() const;

 private:
  os::AnonymousMemory buffer_;
};

}  // namespace particlebench::bench
