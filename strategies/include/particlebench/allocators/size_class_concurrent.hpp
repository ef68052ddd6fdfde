// SizeClassAllocator for many threads. Each thread keeps a cache of blocks for every class, so the
// fast path takes no lock and no atomic read-modify-write, and any thread may free any block.
// Caches trade whole batches with the shared pages, under a mutex. Costs: a thread holds up to
// two batches of each class that it has used, and the allocator a few more. Past 64 running
// threads, the others lock on every call.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <span>
#include <utility>

#include "particlebench/allocators/size_class_table.hpp"
#include "particlebench/detail/size_class_pages.hpp"
#include "particlebench/detail/thread_slot.hpp"

namespace particlebench {

class ConcurrentSizeClassAllocator {
 public:
  // Upstream is only ever called under the mutex, so it need not be thread-safe.
  explicit ConcurrentSizeClassAllocator(
      std::span<const std::uint16_t> classes = default_size_classes,
      std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : table_(classes), upstream_(upstream) {}

  ~ConcurrentSizeClassAllocator() {
    for (Cache* const cache : caches_) {
      if (cache != nullptr) upstream_.deallocate(cache, sizeof(Cache), alignof(Cache));
    }
  }

  void* allocate(std::size_t bytes, std::size_t alignment) {
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Cache* const cache = caches_[detail::ThreadSlot::current()];
    if (cache == nullptr || cache->bins[size_class].blocks.empty()) [[unlikely]] {
      return allocate_slowly(bytes, alignment);
    }
    return cache->bins[size_class].pop(table_.block_bytes(size_class));
  }

  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Cache* const cache = caches_[detail::ThreadSlot::current()];
    if (cache == nullptr || cache->bins[size_class].is_full()) [[unlikely]] {
      deallocate_slowly(block, bytes, alignment);
      return;
    }
    cache->bins[size_class].push(block, table_.block_bytes(size_class));
  }

  // Exact while no other thread is in a call. The peak also counts the blocks then in caches.
  AllocatorStats stats() const {
    const std::scoped_lock lock(mutex_);
    return pages_.stats([this](std::size_t size_class) {
      std::size_t idle = depots_[size_class].count * batch_blocks;
      for (const Cache* const cache : caches_) {
        if (cache != nullptr) idle += cache->bins[size_class].held();
      }
      return idle;
    });
  }

 private:
  static constexpr std::uint32_t batch_blocks = 64;
  static constexpr auto relaxed = std::memory_order_relaxed;

  // Only its thread writes a bin. The counts are atomic so that stats() may read them.
  struct Bin {
    bool is_full() const { return room.load(relaxed) == 0; }
    std::size_t held() const {
      return batch_blocks - room.load(relaxed) + in_reserve.load(relaxed);
    }

    void* pop(std::size_t bytes) {
      room.store(room.load(relaxed) + 1, relaxed);
      return blocks.pop(bytes);
    }

    void push(void* block, std::size_t bytes) {
      room.store(room.load(relaxed) - 1, relaxed);
      blocks.push(block, bytes);
    }

    detail::BlockStack blocks;
    std::atomic<std::uint32_t> room = batch_blocks;
    std::atomic<std::uint32_t> in_reserve = 0;
    // A whole batch or nothing. It keeps a thread that hovers at a batch's edge away from the lock.
    detail::BlockStack reserve;
  };

  struct alignas(64) Cache {
    // The bin of no_class is both empty and full, so those requests take the slow path.
    Cache() { bins[SizeClassTable::no_class].room = 0; }
    std::array<Bin, SizeClassTable::max_classes + 1> bins;
  };

  // Whole batches on their way from threads that free to threads that allocate.
  struct Depot {
    std::array<detail::BlockStack, 16> batches;
    std::size_t count = 0;
  };

  // The calling thread's bin, or null if the request must go straight to the shared pages.
  Bin* bin_for(std::size_t size_class) {
    const std::size_t slot = detail::ThreadSlot::claim();
    if (size_class == SizeClassTable::no_class || slot == detail::ThreadSlot::none) return nullptr;
    if (caches_[slot] == nullptr) {
      const std::scoped_lock lock(mutex_);
      // A free must succeed even when there is no memory for a cache.
      void* const room = detail::null_if_out_of_memory(
          [this] { return upstream_.allocate(sizeof(Cache), alignof(Cache)); });
      if (room == nullptr) return nullptr;
      caches_[slot] = new (room) Cache;
    }
    return &caches_[slot]->bins[size_class];
  }

  [[gnu::noinline]] void* allocate_slowly(std::size_t bytes, std::size_t alignment) {
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Bin* const bin = bin_for(size_class);
    if (bin == nullptr) {
      const std::scoped_lock lock(mutex_);
      return size_class == SizeClassTable::no_class ? upstream_.pass_on(bytes, alignment)
                                                    : pages_.allocate(size_class);
    }
    if (bin->blocks.empty()) restock(*bin, size_class);
    return bin->pop(table_.block_bytes(size_class));
  }

  void restock(Bin& bin, std::size_t size_class) {
    if (!bin.reserve.empty()) {
      bin.blocks = std::exchange(bin.reserve, {});
      bin.in_reserve.store(0, relaxed);
      bin.room.store(0, relaxed);
      return;
    }
    const std::scoped_lock lock(mutex_);
    if (Depot& depot = depots_[size_class]; depot.count != 0) {
      bin.blocks = depot.batches[--depot.count];
      bin.room.store(0, relaxed);
      return;
    }
    // Batches in the depots pin their pages, which could serve this class instead of a new one.
    if (pages_.must_grow(size_class)) {
      for (std::size_t other = 0; other < depots_.size(); ++other) drain_depot(other);
    }
    const std::size_t bytes = table_.block_bytes(size_class);
    for (std::size_t i = 0; i < batch_blocks / 2; ++i) bin.push(pages_.allocate(size_class), bytes);
  }

  [[gnu::noinline]] void deallocate_slowly(void* block, std::size_t bytes, std::size_t alignment) {
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Bin* const bin = bin_for(size_class);
    if (bin == nullptr) {
      const std::scoped_lock lock(mutex_);
      size_class == SizeClassTable::no_class ? upstream_.take_back(block, bytes, alignment)
                                             : pages_.deallocate(block, size_class);
      return;
    }
    if (bin->is_full()) {
      if (!bin->reserve.empty()) hand_in(bin->reserve, size_class);
      bin->reserve = std::exchange(bin->blocks, {});
      bin->in_reserve.store(batch_blocks, relaxed);
      bin->room.store(batch_blocks, relaxed);
    }
    bin->push(block, table_.block_bytes(size_class));
  }

  void hand_in(detail::BlockStack batch, std::size_t size_class) {
    const std::scoped_lock lock(mutex_);
    Depot& depot = depots_[size_class];
    depot.batches[depot.count++] = batch;
    if (depot.count == depot.batches.size()) drain_depot(size_class);
  }

  void drain_depot(std::size_t size_class) {
    const std::size_t bytes = table_.block_bytes(size_class);
    for (Depot& depot = depots_[size_class]; depot.count != 0;) {
      detail::BlockStack& batch = depot.batches[--depot.count];
      while (!batch.empty()) pages_.deallocate(batch.pop(bytes), size_class);
    }
  }

  // Read by every thread on every call, and so kept apart from what the mutex guards.
  SizeClassTable table_;
  std::array<Cache*, detail::ThreadSlot::count + 1> caches_{};

  alignas(64) mutable std::mutex mutex_;
  detail::Upstream upstream_;
  detail::SizeClassPages pages_{table_, upstream_};
  std::array<Depot, SizeClassTable::max_classes> depots_;
};

}  // namespace particlebench
