// The memory manager of the GP2X demo "Green Power": one large arena, used front to back, with a
// map from address to block. Freed blocks are reused, first fit, only once fresh space runs out.
// After that the capacity doubles, with live objects staying where they are, up to a limit.
// Costs: a map node for each block, a lookup for each free, and a linear search once the arena is
// used up. Blocks are neither split nor merged.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/upstream.hpp"

namespace particlebench {

// `erase` is the article's first version: a free moves the block from the map to a vector.
enum class FirstFitFree : std::uint8_t { flag, erase };

template <FirstFitFree OnFree>
class BasicFirstFit {
 public:
  static constexpr std::size_t default_arena_bytes = std::size_t{10} << 20;
  static constexpr std::size_t no_limit = detail::impossible_bytes;

  // The limit is on the arenas; the map comes on top.
  explicit BasicFirstFit(std::size_t arena_bytes = default_arena_bytes,
                         std::size_t limit_bytes = no_limit,
                         std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : first_arena_bytes_(arena_bytes),
        limit_(std::min(limit_bytes, no_limit)),
        upstream_(upstream) {}

  void* allocate(std::size_t bytes, std::size_t alignment) {
    assert(std::has_single_bit(alignment));
    if (bytes > limit_) return nullptr;
    bytes = detail::align_up(std::max<std::size_t>(bytes, 1), granule);
    Entry* entry = take_fresh(bytes, alignment);
    if (entry == nullptr) entry = take_freed(bytes, alignment);
    if (entry == nullptr && grow(bytes, alignment)) entry = take_fresh(bytes, alignment);
    if (entry == nullptr) return nullptr;
    ++live_blocks_;
    live_bytes_ += entry->second.bytes;
    peak_bytes_ = std::max(peak_bytes_, live_bytes_);
    detail::unpoison(entry->first, bytes);
    return entry->first;
  }

  // The map knows the size. An address that is not a live block's is ignored.
  void deallocate(void* block, std::size_t /*bytes*/ = 0, std::size_t /*alignment*/ = 0) {
    const auto entry = blocks_.find(block);
    if (entry == blocks_.end() || entry->second.freed) return;
    --live_blocks_;
    live_bytes_ -= entry->second.bytes;
    detail::poison(block, entry->second.bytes);
    if constexpr (OnFree == FirstFitFree::erase) {
      erased_.emplace_back(block, entry->second.bytes);
      blocks_.erase(entry);
    } else {
      entry->second.freed = true;
      if (first_freed_ == blocks_.end() || std::less<>{}(block, first_freed_->first))
        first_freed_ = entry;
    }
  }

  // Null at the limit.
  template <class T, class... Arguments>
  [[nodiscard]] T* create(Arguments&&... arguments) {
    Pending block(allocate(sizeof(T), alignof(T)), {this});
    if (!block) return nullptr;
    ::new (block.get()) T(std::forward<Arguments>(arguments)...);
    return static_cast<T*>(block.release());
  }

  // Empty at the limit.
  template <class T>
  [[nodiscard]] std::span<T> create_array(std::size_t count) {
    if (count > limit_ / sizeof(T)) return {};
    Pending block(allocate(count * sizeof(T), alignof(T)), {this});
    if (!block) return {};
    std::uninitialized_value_construct_n(static_cast<T*>(block.get()), count);
    return {static_cast<T*>(block.release()), count};
  }

  // The pointer may be to any base class of the object, and so lie inside its block.
  template <class T>
  void destroy(T* object) {
    if (object == nullptr) return;
    const auto* const inside = reinterpret_cast<const volatile std::byte*>(object);
    std::destroy_at(object);
    auto entry = blocks_.upper_bound(const_cast<std::byte*>(inside));
    if (entry == blocks_.begin()) return;
    --entry;
    if (std::less<>{}(inside,
                      static_cast<const volatile std::byte*>(entry->first) + entry->second.bytes))
      deallocate(entry->first);
  }

  template <class T>
  void destroy_array(std::span<T> objects) {
    std::destroy(objects.begin(), objects.end());
    deallocate(const_cast<std::remove_cv_t<T>*>(objects.data()));
  }

  // Calls report(address, bytes) for each block that has not been freed.
  void for_each_leak(auto report) const {
    for (const auto& [address, block] : blocks_) {
      if (!block.freed) report(address, block.bytes);
    }
  }

  // Gives all memory back at once, and runs no destructors.
  void release_all() {
    blocks_.clear();
    first_freed_ = blocks_.end();
    erased_ = decltype(erased_)(&upstream_);
    arenas_.clear();
    capacity_ = fresh_bytes_ = live_blocks_ = live_bytes_ = 0;
  }

  std::size_t capacity() const { return capacity_; }
  AllocatorStats stats() const { return upstream_.stats(live_blocks_, live_bytes_, peak_bytes_); }

 private:
  static constexpr std::size_t granule = 8;

  struct Block {
    std::size_t bytes;
    bool freed = false;
  };
  using Map = std::pmr::map<void*, Block>;
  using Entry = typename Map::value_type;

  // Frees the block if a constructor throws.
  struct Undo {
    void operator()(void* block) const { owner->deallocate(block); }
    BasicFirstFit* owner;
  };
  using Pending = std::unique_ptr<void, Undo>;

  static bool suits(void* address, std::size_t size, std::size_t bytes, std::size_t alignment) {
    return size >= bytes && (reinterpret_cast<std::uintptr_t>(address) & (alignment - 1)) == 0;
  }

  Entry* take_fresh(std::size_t bytes, std::size_t alignment) {
    if (std::align(alignment, bytes, fresh_, fresh_bytes_) == nullptr) return nullptr;
    if constexpr (OnFree == FirstFitFree::erase) {
      // With room for every block, a free cannot fail.
      const std::size_t blocks = blocks_.size() + erased_.size();
      if (erased_.capacity() <= blocks) erased_.reserve(2 * blocks + 1);
    }
    Entry& entry = *blocks_.emplace_hint(blocks_.end(), fresh_, Block{bytes});
    fresh_ = static_cast<std::byte*>(fresh_) + bytes;
    fresh_bytes_ -= bytes;
    return &entry;
  }

  Entry* take_freed(std::size_t bytes, std::size_t alignment) {
    if constexpr (OnFree == FirstFitFree::erase) {
      for (auto& [address, size] : erased_) {
        if (!suits(address, size, bytes, alignment)) continue;
        Entry& entry = *blocks_.emplace(address, Block{size}).first;
        std::tie(address, size) = erased_.back();
        erased_.pop_back();
        return &entry;
      }
    } else {
      while (first_freed_ != blocks_.end() && !first_freed_->second.freed) ++first_freed_;
      for (auto entry = first_freed_; entry != blocks_.end(); ++entry) {
        if (!entry->second.freed || !suits(entry->first, entry->second.bytes, bytes, alignment))
          continue;
        entry->second.freed = false;
        return &*entry;
      }
    }
    return nullptr;
  }

  PARTICLEBENCH_NOINLINE bool grow(std::size_t bytes, std::size_t alignment) {
    const std::size_t wanted = std::max(capacity_ == 0 ? first_arena_bytes_ : capacity_, bytes);
    const std::size_t arena_bytes = std::min(wanted, limit_ - capacity_);
    if (arena_bytes < bytes) return false;
    fresh_ = arenas_.add(arena_bytes, std::max(alignment, alignof(std::max_align_t)));
    fresh_bytes_ = arena_bytes;
    capacity_ += arena_bytes;
    return true;
  }

  std::size_t first_arena_bytes_;
  std::size_t limit_;
  detail::Upstream upstream_;
  detail::Chunks arenas_{upstream_};
  Map blocks_{&upstream_};
  typename Map::iterator first_freed_ = blocks_.end();  // no block before it is flagged
  std::pmr::vector<std::pair<void*, std::size_t>> erased_{&upstream_};
  void* fresh_ = nullptr;
  std::size_t fresh_bytes_ = 0;
  std::size_t capacity_ = 0;
  std::size_t live_blocks_ = 0;
  std::size_t live_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

using FirstFit = BasicFirstFit<FirstFitFree::flag>;
using FirstFitErase = BasicFirstFit<FirstFitFree::erase>;

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
