// The heap meter's books: the size of each counted block, in memory that does not come from malloc.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <span>

#include "os/heap_meter.hpp"
#include "os/system_memory.hpp"

namespace particlebench::bench::os {

class HeapLedger {
 public:
  constexpr explicit HeapLedger(HeapMeter& meter) : meter_(&meter) {}

  void add(void* block, std::size_t bytes, std::size_t usable_bytes) {
    const Lock lock(busy_);
    if (2 * ++count_ > entries_.size()) grow();
    entries_[find(block)] = {block, bytes, usable_bytes};
    ++meter_->allocations;
    meter_->bytes += bytes;
    meter_->usable_bytes += usable_bytes;
    meter_->peak_bytes = std::max(meter_->peak_bytes, meter_->bytes);
  }

  // Ignores a block that was never added.
  void remove(void* block) {
    const Lock lock(busy_);
    if (count_ == 0) return;
    std::size_t hole = find(block);
    if (entries_[hole].block == nullptr) return;
    meter_->bytes -= entries_[hole].bytes;
    meter_->usable_bytes -= entries_[hole].usable_bytes;
    --count_;
    // Later entries of the run move up, unless that would put one before its home.
    for (std::size_t next = wrap(hole + 1); entries_[next].block != nullptr;
         next = wrap(next + 1)) {
      if (wrap(next - home(entries_[next].block)) < wrap(next - hole)) continue;
      entries_[hole] = entries_[next];
      hole = next;
    }
    entries_[hole] = {};
  }

 private:
  struct Entry {
    void* block;
    std::size_t bytes;
    std::size_t usable_bytes;
  };

  struct Lock {
    explicit Lock(std::atomic_flag& flag) : busy(flag) {
      while (busy.test_and_set(std::memory_order_acquire)) {
      }
    }
    ~Lock() { busy.clear(std::memory_order_release); }
    std::atomic_flag& busy;
  };

  std::size_t wrap(std::size_t index) const { return index & (entries_.size() - 1); }
  std::size_t home(void* block) const {
    return wrap(reinterpret_cast<std::uintptr_t>(block) * 0x9e3779b97f4a7c15 >> 32);
  }

  std::size_t find(void* block) const {
    std::size_t index = home(block);
    while (entries_[index].block != nullptr && entries_[index].block != block)
      index = wrap(index + 1);
    return index;
  }

  void grow() {
    const std::span<Entry> old = entries_;
    const std::size_t size = std::max<std::size_t>(4096, 2 * old.size());
    void* const memory = take_pages(size * sizeof(Entry));
    if (memory == nullptr) std::abort();
    entries_ = {static_cast<Entry*>(memory), size};
    // So that all of it is resident, as own_bytes says.
    std::ranges::fill(entries_, Entry{});
    for (const Entry& entry : old) {
      if (entry.block != nullptr) entries_[find(entry.block)] = entry;
    }
    if (!old.empty()) return_pages(old.data(), old.size_bytes());
    meter_->own_bytes = entries_.size_bytes();
  }

  HeapMeter* meter_;
  std::span<Entry> entries_;
  std::size_t count_ = 0;
  std::atomic_flag busy_;
};

}  // namespace particlebench::bench::os
