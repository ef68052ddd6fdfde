// SizeClassAllocator for many threads. Each thread keeps a cache of blocks for every class, so the
// fast path takes no lock and no atomic read-modify-write, and any thread may free any block.
// Caches trade whole batches with the shared pages, under a mutex.
// Costs: a thread holds up to two batches of each small class that it has used and 1 MiB of medium
// blocks, and the allocator more. A thread locks on every call during a long run of frees while
// nobody allocates, and so do those past the 64th.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <span>
#include <utility>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/allocators/size_class_table.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/block_stack.hpp"
#include "particlebench/detail/pools/medium_blocks.hpp"
#include "particlebench/detail/pools/size_class_pages.hpp"
#include "particlebench/detail/pools/thread_slot.hpp"

namespace particlebench {

class ConcurrentSizeClassAllocator {
 public:
  // Upstream is only ever called under the mutex, so it need not be thread-safe.
  explicit ConcurrentSizeClassAllocator(
      std::span<const std::uint16_t> classes = default_size_classes,
      std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : table_(classes), upstream_(upstream) {}

  ~ConcurrentSizeClassAllocator() {
    each_cache([this](Cache& cache) {
      drain(cache.medium);
      upstream_.deallocate(&cache, sizeof cache, alignof(Cache));
    });
  }

  void* allocate(std::size_t bytes, std::size_t alignment) {
    if (Medium::serves(bytes, alignment)) [[unlikely]] {
      return allocate_medium(Medium::of(bytes));
    }
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Cache* const cache = own_cache();
    if (cache == nullptr || cache->bins[size_class].blocks.empty()) [[unlikely]] {
      return allocate_slowly(bytes, alignment);
    }
    return cache->bins[size_class].pop(table_.block_bytes(size_class));
  }

  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    if (Medium::serves(bytes, alignment)) [[unlikely]] {
      return deallocate_medium(block, Medium::of(bytes));
    }
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Cache* const cache = own_cache();
    if (cache == nullptr || cache->bins[size_class].is_full()) [[unlikely]] {
      deallocate_slowly(block, bytes, alignment);
      return;
    }
    cache->bins[size_class].push(block, table_.block_bytes(size_class));
  }

  // Gives every empty page and idle block back upstream, as after unloading a level. The caches of
  // other threads stay as they are, until those threads call this too. It also does so by itself
  // before it lets a request fail.
  void trim() {
    const std::scoped_lock lock(mutex_);
    drain_cache_and_depots(own_cache());
    pages_.release_spare_pages();
    if (Cache* const cache = own_cache()) drain(cache->medium);
    medium_.release_idle();
  }

  // Exact while no other thread is in a call. The peak also counts the blocks then in caches.
  AllocatorStats stats() const {
    const std::scoped_lock lock(mutex_);
    AllocatorStats stats = pages_.stats([this](std::size_t size_class) {
      std::size_t idle = depots_[size_class].count * batch_blocks;
      each_cache(
          [&](const Cache& cache) { idle += cache.shut ? 0 : cache.bins[size_class].held(); });
      return idle;
    });
    medium_.add_to(stats);
    each_cache([&](const Cache& cache) {
      stats.live_blocks -= std::min(stats.live_blocks, cache.medium.blocks());
      stats.live_bytes -= std::min(stats.live_bytes, cache.medium.bytes());
    });
    return stats;
  }

 private:
  using Medium = detail::MediumClass;

  static constexpr std::size_t most_cached_medium_bytes = 4 * Medium::largest_bytes;
  static constexpr std::uint32_t batch_blocks = detail::SizeClassPage::most_taken;
  static constexpr std::size_t most_unclaimed_batches = 64;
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
    const void* numbering = detail::ThreadSlot::numbering();
    Cache* next = nullptr;  // with the same slot in another numbering
    std::array<Bin, SizeClassTable::max_classes + 1> bins;
    detail::MediumFreeLists medium;
    bool shut = false;  // every bin is empty and has no room; written under the mutex
  };

  // Whole batches on their way from threads that free to threads that allocate.
  struct Depot {
    std::array<detail::BlockStack, 16> batches;
    std::size_t count = 0;
  };

  // A thread has one for each shared library that it calls from.
  PARTICLEBENCH_INLINE Cache* own_cache() const {
    Cache* cache = caches_[detail::ThreadSlot::current()].load(std::memory_order_acquire);
    while (cache != nullptr && cache->numbering != detail::ThreadSlot::numbering()) [[unlikely]] {
      cache = cache->next;
    }
    return cache;
  }

  void each_cache(auto use) const {
    for (const std::atomic<Cache*>& first : caches_) {
      for (Cache* cache = first; cache != nullptr;) use(*std::exchange(cache, cache->next));
    }
  }

  // The calling thread's, or null if the request must go straight to the shared pages.
  Cache* cache_for(std::size_t size_class) {
    return size_class == SizeClassTable::no_class ? nullptr : claim_cache();
  }

  Cache* claim_cache() {
    const std::size_t slot = detail::ThreadSlot::claim();
    if (slot == detail::ThreadSlot::none) return nullptr;
    if (Cache* const cache = own_cache()) return cache;
    const std::scoped_lock lock(mutex_);
    // A free must succeed even when there is no memory for a cache.
    void* const room = detail::null_if_out_of_memory(
        [this] { return upstream_.allocate(sizeof(Cache), alignof(Cache)); });
    if (room == nullptr) return nullptr;
    auto* const cache = new (room) Cache;
    cache->next = caches_[slot];
    return caches_[slot] = cache;
  }

  PARTICLEBENCH_NOINLINE void* allocate_medium(Medium size) {
    if (Cache* const cache = own_cache(); cache != nullptr && cache->medium.has(size))
      return cache->medium.pop(size);
    const auto attempt = [&] {
      const std::scoped_lock lock(mutex_);
      return medium_.allocate(size);
    };
    return detail::with_second_try(attempt, [this] { trim(); });
  }

  // A full cache is emptied whole, so that sizes that are no longer in use do not keep its room.
  PARTICLEBENCH_NOINLINE void deallocate_medium(void* block, Medium size) {
    Cache* const cache = claim_cache();
    if (cache != nullptr && cache->medium.bytes() + size.bytes <= most_cached_medium_bytes)
      return cache->medium.push(block, size);
    const std::scoped_lock lock(mutex_);
    if (cache != nullptr) drain(cache->medium);
    medium_.deallocate(block, size);
  }

  void drain(detail::MediumFreeLists& lists) {
    lists.drain(0, [this](void* block, Medium size) { medium_.deallocate(block, size); });
  }

  PARTICLEBENCH_NOINLINE void* allocate_slowly(std::size_t bytes, std::size_t alignment) {
    return detail::with_second_try([&] { return fetch(bytes, alignment); }, [this] { trim(); });
  }

  void* fetch(std::size_t bytes, std::size_t alignment) {
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Cache* const cache = cache_for(size_class);
    if (cache == nullptr) {
      const std::scoped_lock lock(mutex_);
      if (size_class == SizeClassTable::no_class) return upstream_.pass_on(bytes, alignment);
      void* block = nullptr;
      pages_.take(size_class, true, [&block](void* taken) { block = taken; });
      detail::unpoison(block, table_.block_bytes(size_class));
      return block;
    }
    if (cache->bins[size_class].blocks.empty()) restock(*cache, size_class);
    return cache->bins[size_class].pop(table_.block_bytes(size_class));
  }

  void restock(Cache& cache, std::size_t size_class) {
    Bin& bin = cache.bins[size_class];
    if (!bin.reserve.empty()) {
      bin.blocks = std::exchange(bin.reserve, {});
      bin.in_reserve.store(0, relaxed);
      bin.room.store(0, relaxed);
      return;
    }
    const std::scoped_lock lock(mutex_);
    unclaimed_batches_ = 0;
    if (cache.shut) set_shut(cache, false);
    if (Depot& depot = depots_[size_class]; depot.count != 0) {
      bin.blocks = depot.batches[--depot.count];
      bin.room.store(0, relaxed);
      return;
    }
    if (pages_.wants_caches_back(size_class)) drain_cache_and_depots(&cache);
    if (pages_.must_grow(size_class)) medium_.make_way_for(detail::SizeClassPages::page_bytes);
    const std::size_t bytes = table_.block_bytes(size_class);
    pages_.take(size_class, false, [&](void* block) { bin.push(block, bytes); });
  }

  PARTICLEBENCH_NOINLINE void deallocate_slowly(void* block, std::size_t bytes,
                                                std::size_t alignment) {
    const std::size_t size_class = table_.class_for(bytes, alignment);
    Cache* const cache = cache_for(size_class);
    Bin* const bin = cache == nullptr ? nullptr : &cache->bins[size_class];
    if (bin != nullptr && !bin->reserve.empty() && bin->is_full()) hand_in(*cache, size_class);
    if (bin == nullptr || cache->shut) {
      const std::scoped_lock lock(mutex_);
      if (size_class == SizeClassTable::no_class)
        return upstream_.take_back(block, bytes, alignment);
      if (bin != nullptr && unclaimed_batches_ == 0) set_shut(*cache, false);
      detail::poison(block, table_.block_bytes(size_class));
      return pages_.deallocate(block, size_class);
    }
    if (bin->is_full()) {
      bin->reserve = std::exchange(bin->blocks, {});
      bin->in_reserve.store(batch_blocks, relaxed);
      bin->room.store(batch_blocks, relaxed);
    }
    bin->push(block, table_.block_bytes(size_class));
  }

  void hand_in(Cache& cache, std::size_t size_class) {
    Bin& bin = cache.bins[size_class];
    const std::scoped_lock lock(mutex_);
    Depot& depot = depots_[size_class];
    depot.batches[depot.count++] = std::exchange(bin.reserve, {});
    bin.in_reserve.store(0, relaxed);
    if (depot.count == depot.batches.size()) drain_depot(size_class);
    // This is an unload. Blocks freed at random would each pin a page, and then be handed out
    // first.
    if (++unclaimed_batches_ > most_unclaimed_batches) {
      drain_cache_and_depots(&cache);
      set_shut(cache, true);
    }
  }

  static void set_shut(Cache& cache, bool shut) {
    cache.shut = shut;
    for (Bin& bin : std::span(cache.bins).first(SizeClassTable::max_classes))
      bin.room.store(shut ? 0 : batch_blocks, relaxed);
  }

  void drain(detail::BlockStack& blocks, std::size_t size_class) {
    while (!blocks.empty()) pages_.deallocate(blocks.pop(0), size_class);
  }

  void drain_depot(std::size_t size_class) {
    for (Depot& depot = depots_[size_class]; depot.count != 0;)
      drain(depot.batches[--depot.count], size_class);
  }

  void drain_cache_and_depots(Cache* cache) {
    for (std::size_t size_class = 0; size_class < depots_.size(); ++size_class) {
      drain_depot(size_class);
      if (cache == nullptr) continue;
      Bin& bin = cache->bins[size_class];
      drain(bin.blocks, size_class);
      drain(bin.reserve, size_class);
      bin.room.store(cache->shut ? 0 : batch_blocks, relaxed);
      bin.in_reserve.store(0, relaxed);
    }
    pages_.note_caches_are_back();
  }

  // Read by every thread on every call, and so kept apart from what the mutex guards.
  SizeClassTable table_;
  std::array<std::atomic<Cache*>, detail::ThreadSlot::count + 1> caches_{};

  alignas(64) mutable std::mutex mutex_;
  detail::Upstream upstream_;
  detail::SizeClassPages pages_{table_, upstream_};
  detail::MediumBlocks medium_{upstream_};
  std::array<Depot, SizeClassTable::max_classes> depots_;
  std::size_t unclaimed_batches_ = 0;  // handed in since any thread last took one
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
