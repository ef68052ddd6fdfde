// Chunks of 64 particles with an occupancy bitmap each. Spawn takes the first free slot, which
// keeps the early chunks dense.
// Costs: one allocation for 64 particles. After a peak, update still looks at the empty chunks.
// Keeps: addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <utility>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/base/storage.hpp"

namespace particlebench {

template <class P>
class BitmapPool : public detail::FilterBase<BitmapPool<P>, P> {
 public:
  static constexpr Traits traits{.stable_addresses = true};

  BitmapPool() = default;
  explicit BitmapPool(std::pmr::memory_resource* memory) : chunks_(memory) {}
  BitmapPool(const BitmapPool& other) : BitmapPool(other, other.memory()) {}
  BitmapPool(BitmapPool&&) noexcept = default;
  ~BitmapPool() { release(); }

  BitmapPool& operator=(const BitmapPool& other) {
    if (this != &other) *this = BitmapPool(other, memory());
    return *this;
  }

  BitmapPool& operator=(BitmapPool&& other) noexcept {
    this->guard() = std::move(other.guard());
    release();
    chunks_ = std::move(other.chunks_);
    first_open_ = std::move(other.first_open_);
    size_ = std::move(other.size_);
    return *this;
  }

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    while (first_open_ != chunks_.size() && chunks_[first_open_].occupied == full) ++first_open_;
    if (first_open_ == chunks_.size()) add_chunk();
    Chunk& chunk = chunks_[first_open_];
    std::construct_at(chunk.slots + std::countr_one(chunk.occupied), particle);
    chunk.occupied |= chunk.occupied + 1;
    ++size_;
    return true;
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (const Chunk& chunk : chunks_) {
      const P* const slots = chunk.slots;
      for (std::uint64_t left = chunk.occupied; left != 0; left &= left - 1) {
        visit(slots[std::countr_zero(left)]);
      }
    }
  }

  void reserve(std::size_t particles) {
    this->guard().assert_not_updating();
    detail::make_room(chunks_, particles / chunk_slots);
    while (chunks_.size() * chunk_slots < particles) add_chunk();
  }

 protected:
  struct Chunk {
    std::uint64_t occupied;
    P* slots;
  };

  const detail::Vector<Chunk>& chunks() const { return chunks_; }

  // update_chunk(chunk, remove) calls remove(slot) for each of the chunk's dead.
  PARTICLEBENCH_INLINE void update_chunks(auto update_chunk) {
    std::size_t size = 0;
    for (Chunk& chunk : chunks_) {
      std::uint64_t survivors = chunk.occupied;
      update_chunk(std::as_const(chunk), [&](int slot) PARTICLEBENCH_INLINE_LAMBDA {
        std::destroy_at(chunk.slots + slot);
        survivors ^= std::uint64_t{1} << slot;
      });
      chunk.occupied = survivors;
      size += static_cast<std::size_t>(std::popcount(survivors));
    }
    size_ = size;
    first_open_ = 0;
  }

 private:
  friend detail::FilterBase<BitmapPool, P>;

  void filter(auto lives) {
    update_chunks([&](const Chunk chunk, auto remove) PARTICLEBENCH_INLINE_LAMBDA {
      for (std::uint64_t left = chunk.occupied; left != 0; left &= left - 1) {
        const int slot = std::countr_zero(left);
        if (!lives(chunk.slots[slot])) [[unlikely]] {
          remove(slot);
        }
      }
    });
  }

  static constexpr std::size_t chunk_slots = 64;
  static constexpr std::uint64_t full = ~std::uint64_t{0};

  // Slot for slot, so that the copy goes on exactly as the original does.
  BitmapPool(const BitmapPool& other, std::pmr::memory_resource* memory) : BitmapPool(memory) {
    for (const Chunk& theirs : other.chunks_) {
      Chunk& mine = add_chunk();
      for (std::uint64_t left = theirs.occupied; left != 0; left &= left - 1) {
        const int slot = std::countr_zero(left);
        std::construct_at(mine.slots + slot, std::as_const(theirs.slots[slot]));
        mine.occupied |= std::uint64_t{1} << slot;
      }
    }
    size_ = other.size_;
  }

  std::pmr::memory_resource* memory() const { return chunks_.get_allocator().resource; }

  PARTICLEBENCH_NOINLINE Chunk& add_chunk() {
    detail::make_room(chunks_, chunks_.size() + 1);
    P* const slots = detail::ResourceAllocator<P>(memory()).allocate(chunk_slots);
    return chunks_.emplace_back(Chunk{0, slots});
  }

  void release() {
    if constexpr (!std::is_trivially_destructible_v<P>) this->clear();
    for (const Chunk& chunk : chunks_)
      detail::ResourceAllocator<P>(memory()).deallocate(chunk.slots, chunk_slots);
    chunks_.clear();
  }

  detail::Vector<Chunk> chunks_;
  detail::Count first_open_;  // every chunk before this one is full
  detail::Count size_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
