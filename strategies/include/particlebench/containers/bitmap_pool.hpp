// Chunks of 64 particles with an occupancy bitmap each. Spawn takes the first free slot, which
// keeps the early chunks dense.
// Costs: one allocation for 64 particles. After a peak, update still looks at the empty chunks.
// Keeps: addresses.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "particlebench/concepts.hpp"

namespace particlebench {

template <class P>
class BitmapPool {
 public:
  using value_type = P;
  static constexpr Traits traits{.stable_addresses = true};

  BitmapPool() = default;
  BitmapPool(const BitmapPool&) = delete;
  BitmapPool& operator=(const BitmapPool&) = delete;

  bool spawn(const P& particle) {
    while (first_open_ != chunks_.size() && chunks_[first_open_].occupied == full) ++first_open_;
    if (first_open_ == chunks_.size()) chunks_.push_back({0, std::unique_ptr<Slots>(new Slots)});
    Chunk& chunk = chunks_[first_open_];
    (*chunk.slots)[static_cast<std::size_t>(std::countr_one(chunk.occupied))] = particle;
    chunk.occupied |= chunk.occupied + 1;
    ++size_;
    return true;
  }

  void update(auto kernel) {
    std::size_t size = 0;
    for (Chunk& chunk : chunks_) {
      P* const slots = chunk.slots->data();
      std::uint64_t survivors = chunk.occupied;
      for (std::uint64_t left = survivors; left != 0; left &= left - 1) {
        const int slot = std::countr_zero(left);
        if (!kernel(slots[slot])) [[unlikely]] {
          survivors ^= std::uint64_t{1} << slot;
        }
      }
      chunk.occupied = survivors;
      size += static_cast<std::size_t>(std::popcount(survivors));
    }
    size_ = size;
    first_open_ = 0;
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (const Chunk& chunk : chunks_) {
      const P* const slots = chunk.slots->data();
      for (std::uint64_t left = chunk.occupied; left != 0; left &= left - 1) {
        visit(slots[std::countr_zero(left)]);
      }
    }
  }

 private:
  using Slots = std::array<P, 64>;
  static constexpr std::uint64_t full = ~std::uint64_t{0};

  struct Chunk {
    std::uint64_t occupied;
    std::unique_ptr<Slots> slots;
  };

  std::vector<Chunk> chunks_;
  std::size_t first_open_ = 0;  // every chunk before this one is full
  std::size_t size_ = 0;
};

}  // namespace particlebench
