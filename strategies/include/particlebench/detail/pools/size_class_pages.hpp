// The pages behind the size-class allocators. Each comes from upstream by itself: one survivor
// would pin a whole run of them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/class_lookup.hpp"
#include "particlebench/detail/pools/page_index.hpp"
#include "particlebench/detail/pools/size_class_page.hpp"

namespace particlebench::detail {

// A page is its class's current one, or on a list: open (worth allocating from), full or spare.
class SizeClassPages {
  using Page = SizeClassPage;

 public:
  static constexpr std::size_t page_bytes = Page::bytes;
  // Just under 4 MiB. Empty pages beyond these go back upstream.
  static constexpr std::size_t max_spare_pages = 240;

  static constexpr std::size_t blocks_per_page(std::size_t block_bytes) {
    return Page::blocks(block_bytes);
  }

  SizeClassPages(const SizeClassTable& table, Upstream& upstream)
      : table_(&table), upstream_(&upstream), index_(&upstream) {}
  SizeClassPages(const SizeClassPages&) = delete;
  SizeClassPages& operator=(const SizeClassPages&) = delete;

  ~SizeClassPages() {
    for (Page* const page : current_) {
      if (page != nullptr) release_page(page);
    }
    for (Page*& list : open_) release(list);
    release(full_);
    release(spare_);
  }

  // Whether a cache should give its blocks back before it takes more, since they may pin pages that
  // could serve instead of a new one. While a heap only grows, that would be wasted work.
  bool wants_caches_back(std::size_t size_class) {
    return must_grow(size_class) && (frees_ != frees_at_last_ask_ || ++growths_ % 64 == 0);
  }

  bool must_grow(std::size_t size_class) const {
    return !has_room(size_class) && open_[size_class] == nullptr && spare_ == nullptr;
  }

  void note_caches_are_back() { frees_at_last_ask_ = frees_; }

  // As SizeClassPage::take.
  std::size_t take(std::size_t size_class, bool only_one, auto receive) {
    if (!has_room(size_class)) next_page(size_class);
    Page& page = *current_[size_class];
    const std::size_t count = page.take(only_one, receive);
    allocations_ += count;
    live_bytes_ += count * page.block_bytes();
    peak_bytes_ = std::max(peak_bytes_, live_bytes_);
    return count;
  }

  // The blocks must be poisoned already. Returns how often the list changed from page to page.
  std::size_t deallocate(std::span<void* const> blocks, std::size_t size_class) {
    frees_ += blocks.size();
    live_bytes_ -= blocks.size() * table_->block_bytes(size_class);
    std::size_t runs = 0;
    for (; !blocks.empty(); ++runs) {
      Page* const page = page_of(blocks.front());
      blocks = blocks.subspan(page->give_back(blocks));
      if (page->used <= page->refile_at) [[unlikely]] {
        refile(page, size_class);
      }
    }
    return runs;
  }

  void deallocate(void* block, std::size_t size_class) { deallocate({&block, 1}, size_class); }

  void prefetch_header(void* block) const {
    const Page* const page = page_of(block);
    prefetch(page);
    prefetch(page, 63);
  }

  void release_spare_pages() {
    release(spare_);
    spare_pages_ = 0;
    had_memory_for([this] { index_.shrink(); });
  }

  // `idle_in(size_class)` says how many blocks the caller holds in a cache, and so are not live.
  AllocatorStats stats(auto idle_in) const {
    std::size_t blocks = allocations_ - frees_;
    std::size_t bytes = live_bytes_;
    for (std::size_t size_class = 0; size_class < SizeClassTable::max_classes; ++size_class) {
      const std::size_t idle = idle_in(size_class);
      blocks -= std::min(blocks, idle);
      bytes -= std::min(bytes, idle * table_->block_bytes(size_class));
    }
    return upstream_->stats(blocks, bytes, peak_bytes_);
  }

 private:
  static void push(Page*& list, Page* page) {
    page->next = list;
    page->link_here = &list;
    if (list != nullptr) list->link_here = &page->next;
    list = page;
  }

  static Page* unlink(Page* page) {
    *page->link_here = page->next;
    if (page->next != nullptr) page->next->link_here = page->link_here;
    page->link_here = nullptr;
    return page;
  }

  Page* page_of(void* block) const {
    return reinterpret_cast<Page*>(static_cast<std::byte*>(block) - index_.offset_in_page(block));
  }

  bool has_room(std::size_t size_class) const {
    return current_[size_class] != nullptr && !current_[size_class]->full();
  }

  void release(Page*& list) {
    while (list != nullptr) release_page(unlink(list));
  }

  void release_page(Page* page) {
    index_.erase(page);
    upstream_->deallocate(page, page_bytes, Page::alignment);
  }

  PARTICLEBENCH_NOINLINE void next_page(std::size_t size_class) {
    Page* const next =
        open_[size_class] != nullptr ? unlink(open_[size_class]) : new_page(size_class);
    if (Page* const filled = std::exchange(current_[size_class], next)) {
      // Reopening a page for a single block would make every other call a slow one.
      filled->refile_at = static_cast<std::uint16_t>(filled->used - (filled->used + 7) / 8);
      push(full_, filled);
    }
  }

  Page* new_page(std::size_t size_class) {
    const std::size_t block_bytes = table_->block_bytes(size_class);
    if (spare_ == nullptr) {
      index_.make_room();
      void* const memory = upstream_->allocate(page_bytes, Page::alignment);
      index_.insert(memory);
      return new (memory) Page(block_bytes);
    }
    --spare_pages_;
    Page* const page = unlink(spare_);
    return page->block_bytes() == block_bytes ? page : new (page) Page(block_bytes);
  }

  PARTICLEBENCH_NOINLINE void refile(Page* page, std::size_t size_class) {
    if (page == current_[size_class]) {
      current_[size_class] = nullptr;
    } else {
      unlink(page);
    }
    page->refile_at = 0;
    if (page->used != 0) {
      push(open_[size_class], page);
    } else if (spare_pages_ < max_spare_pages) {
      push(spare_, page);
      ++spare_pages_;
    } else {
      release_page(page);
    }
  }

  const SizeClassTable* table_;
  Upstream* upstream_;
  PageIndex<page_bytes> index_;
  std::size_t allocations_ = 0;
  std::size_t frees_ = 0;
  std::size_t live_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
  std::size_t frees_at_last_ask_ = 0;
  std::size_t growths_ = 0;
  std::array<Page*, SizeClassTable::max_classes> current_{};
  std::array<Page*, SizeClassTable::max_classes> open_{};
  Page* full_ = nullptr;
  Page* spare_ = nullptr;
  std::size_t spare_pages_ = 0;
};

}  // namespace particlebench::detail
