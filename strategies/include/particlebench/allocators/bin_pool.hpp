// The 2004 article's bins: a growing list of baskets, and a search for an empty bin that resumes at
// the last allocation and wraps. The in-use flag after each bin is a reconstruction.
// Costs: the search is long when few bins are empty, and passes them all before it adds a basket.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/upstream.hpp"

namespace particlebench {

enum class BinCache : std::uint8_t { none, last_freed };

inline constexpr std::size_t default_bins_per_basket = 500;

template <BinCache Cache = BinCache::last_freed>
class BinPool : public detail::FixedSizePool<BinPool<Cache>> {
  using Base = detail::FixedSizePool<BinPool>;

 public:
  explicit BinPool(std::size_t bin_bytes, std::size_t alignment = alignof(std::max_align_t),
                   std::size_t bins_per_basket = default_bins_per_basket,
                   std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : Base(bin_bytes, alignment, upstream),
        stride_(detail::align_up(this->block_bytes_ + 1, this->alignment_)),
        bins_per_basket_(std::max<std::size_t>(bins_per_basket, 1)) {}

  using Base::allocate;
  using Base::deallocate;

  void* allocate() {
    std::byte* const bin = cached_ != nullptr ? std::exchange(cached_, nullptr) : search();
    flag(bin) = in_use;
    peak_ = std::max(peak_, ++live_);
    detail::unpoison(bin, this->block_bytes_);
    return bin;
  }

  void deallocate(void* block) {
    auto* const bin = static_cast<std::byte*>(block);
    assert(bin != nullptr && flag(bin) == in_use && "a null block, or one that was freed twice");
    flag(bin) = empty;
    --live_;
    detail::poison(bin, this->block_bytes_);
    if constexpr (Cache == BinCache::last_freed) cached_ = bin;
  }

  AllocatorStats stats() const { return this->block_stats(live_, peak_); }

 private:
  static constexpr std::byte empty{0};
  static constexpr std::byte in_use{1};

  std::byte& flag(std::byte* bin) const { return bin[this->block_bytes_]; }

  std::byte* search() {
    const detail::Chunks& baskets = this->chunks_;
    for (std::size_t left = baskets.size() * bins_per_basket_; left != 0; --left) {
      cursor_ += stride_;
      if (cursor_ == baskets[basket_].first + baskets[basket_].bytes) {
        basket_ = basket_ + 1 == baskets.size() ? 0 : basket_ + 1;
        cursor_ = baskets[basket_].first;
      }
      if (flag(cursor_) == empty) return cursor_;
    }
    return add_basket();
  }

  PARTICLEBENCH_NOINLINE std::byte* add_basket() {
    cursor_ =
        this->chunks_.add(detail::checked_product(bins_per_basket_, stride_), this->alignment_);
    basket_ = this->chunks_.size() - 1;
    for (std::size_t i = 0; i < bins_per_basket_; ++i) {
      std::byte& bin_flag = flag(cursor_ + i * stride_);
      detail::unpoison(&bin_flag, 1);
      bin_flag = empty;
    }
    return cursor_;
  }

  std::size_t stride_;
  std::size_t bins_per_basket_;
  std::size_t basket_ = 0;
  std::byte* cursor_ = nullptr;  // the bin in basket_ where the last search ended
  std::byte* cached_ = nullptr;
  std::size_t live_ = 0;
  std::size_t peak_ = 0;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
