#include "workload/disturbance.hpp"

#include <algorithm>
#include <cstring>

namespace particlebench::bench {
namespace {

constexpr std::size_t replaced_each_frame = 64;

// Enough gaps that the particles never get a stretch of fresh heap.
double blocks_for(double peak_particles) { return std::max(20000.0, 3 * peak_particles); }

}  // namespace

AgedHeap::AgedHeap(std::uint64_t seed, std::uint64_t peak_particles) : random_(seed, 1) {
  blocks_.resize(static_cast<std::size_t>(blocks_for(static_cast<double>(peak_particles))));
  for (Block& block : blocks_) block = allocate();
  random_.shuffle(blocks_);
  blocks_.resize(blocks_.size() / 2);
}

void AgedHeap::churn() {
  for (std::size_t i = 0; i < replaced_each_frame; ++i) {
    Block& block = blocks_[random_.below(blocks_.size())];
    block.reset();
    block = allocate();
  }
}

double AgedHeap::bytes_for(double peak_particles) { return blocks_for(peak_particles) * 400; }

// From 16 bytes to 2 KB, with each doubling equally likely.
AgedHeap::Block AgedHeap::allocate() {
  const std::size_t lowest = std::size_t{16} << random_.below(7);
  Block block(new char[lowest + random_.below(lowest)]);
  block[0] = 1;
  return block;
}

// Written once, since pages that were only ever read all share one zero page.
CacheDisplacer::CacheDisplacer(std::size_t bytes) : buffer_(bytes) {
  std::memset(buffer_.data(), 1, bytes);
}

void CacheDisplacer::displace() const {
  const auto* const bytes = static_cast<const volatile char*>(buffer_.data());
  for (std::size_t offset = 0; offset < buffer_.size(); offset += 64)
    static_cast<void>(bytes[offset]);
}

}  // namespace particlebench::bench
