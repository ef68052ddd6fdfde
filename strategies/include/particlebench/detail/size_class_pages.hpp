// The pages behind the size-class allocators. A block has no header, since its page is found by
// masking its address.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>

#include "particlebench/allocators/size_class_table.hpp"
#include "particlebench/detail/block_stack.hpp"
#include "particlebench/detail/upstream.hpp"

namespace particlebench::detail {

class SizeClassPages {
 public:
  static constexpr std::size_t page_bytes = 16384;
  // A page leaves out its last 16 bytes, so that malloc's header fits between neighbouring pages.
  static constexpr std::size_t page_request_bytes = page_bytes - 16;
  static constexpr std::size_t page_header_bytes = 48;

  static constexpr std::size_t blocks_per_page(std::size_t block_bytes) {
    return (page_request_bytes - page_header_bytes) / block_bytes;
  }

  SizeClassPages(const SizeClassTable& table, Upstream& upstream)
      : table_(&table), upstream_(&upstream) {
    current_.fill(&no_page_);
  }
  SizeClassPages(const SizeClassPages&) = delete;
  SizeClassPages& operator=(const SizeClassPages&) = delete;

  ~SizeClassPages() {
    for (Page* const page : current_) {
      if (page != &no_page_) upstream_->deallocate(page, page_request_bytes, page_bytes);
    }
    for (Page*& list : open_) release(list);
    release(full_);
    release(spare_);
  }

  // Whether the next allocation would take a page from upstream.
  bool must_grow(std::size_t size_class) const {
    const Page* const page = current_[size_class];
    return page->free.empty() && used_up(page) && open_[size_class] == nullptr && spare_ == nullptr;
  }

  void* allocate(std::size_t size_class) {
    Page* page = current_[size_class];
    if (page->free.empty()) [[unlikely]] {
      page = refill(size_class);
    }
    ++page->used;
    ++live_blocks_;
    live_bytes_ += page->block_bytes;
    peak_bytes_ = std::max(peak_bytes_, live_bytes_);
    return page->free.pop(page->block_bytes);
  }

  void deallocate(void* block, std::size_t size_class) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(block) % page_bytes;
    auto* const page = reinterpret_cast<Page*>(static_cast<std::byte*>(block) - offset);
    page->free.push(block, page->block_bytes);
    --live_blocks_;
    live_bytes_ -= page->block_bytes;
    if (--page->used == page->refile_at) [[unlikely]] {
      refile(page, size_class);
    }
  }

  // `idle_in(size_class)` says how many blocks the caller holds in a cache, and so are not live.
  AllocatorStats stats(auto idle_in) const {
    std::size_t blocks = live_blocks_;
    std::size_t bytes = live_bytes_;
    for (std::size_t size_class = 0; size_class < SizeClassTable::max_classes; ++size_class) {
      const std::size_t idle = idle_in(size_class);
      blocks -= std::min(blocks, idle);
      bytes -= std::min(bytes, idle * table_->block_bytes(size_class));
    }
    return upstream_->stats(blocks, bytes, peak_bytes_);
  }

 private:
  // A page is its class's current one, or on a list: open (worth allocating from), full or spare.
  struct Page {
    BlockStack free;
    std::uint32_t used = 0;
    std::uint32_t refile_at = 0;  // the count of used blocks at which it changes lists
    std::uint32_t block_bytes = 0;
    std::uint32_t carved = 0;
    Page* next = nullptr;
    Page** link_here = nullptr;  // null for a current page
  };
  static_assert(sizeof(Page) <= page_header_bytes);

  // Enough to absorb a class that hovers at a page's edge; the rest go back upstream.
  static constexpr std::size_t max_spare_pages = 16;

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

  bool used_up(const Page* page) const {
    return page == &no_page_ || page->carved == blocks_per_page(page->block_bytes);
  }

  void release(Page*& list) {
    while (list != nullptr) upstream_->deallocate(unlink(list), page_request_bytes, page_bytes);
  }

  // Links some of a page's untouched blocks, in address order: few at first, since the page may be
  // empty again at once, and never more than 4 KB.
  static void carve(Page* page) {
    const std::size_t bytes = page->block_bytes;
    const std::size_t more = std::clamp<std::size_t>(page->carved, 4, 4096 / bytes);
    const std::size_t last = std::min(blocks_per_page(bytes), page->carved + more);
    std::byte* const first = reinterpret_cast<std::byte*>(page) + page_header_bytes;
    for (std::size_t i = last; i-- > page->carved;) page->free.push(first + i * bytes, bytes);
    page->carved = static_cast<std::uint32_t>(last);
  }

  [[gnu::noinline]] Page* refill(std::size_t size_class) {
    Page*& current = current_[size_class];
    if (used_up(current)) {
      Page* const next =
          open_[size_class] != nullptr ? unlink(open_[size_class]) : new_page(size_class);
      if (current != &no_page_) {
        // Reopening a page for a single block would make every other call a slow one.
        current->refile_at = current->used - (current->used + 7) / 8;
        push(full_, current);
      }
      current = next;
    }
    if (current->free.empty()) carve(current);
    return current;
  }

  Page* new_page(std::size_t size_class) {
    void* memory = nullptr;
    if (spare_ != nullptr) {
      memory = unlink(spare_);
      --spare_pages_;
    } else {
      memory = upstream_->allocate(page_request_bytes, page_bytes);
      poison(static_cast<std::byte*>(memory) + page_header_bytes,
             page_request_bytes - page_header_bytes);
    }
    auto* const page = new (memory) Page;
    page->block_bytes = static_cast<std::uint32_t>(table_->block_bytes(size_class));
    return page;
  }

  [[gnu::noinline]] void refile(Page* page, std::size_t size_class) {
    if (page == current_[size_class]) {
      current_[size_class] = &no_page_;
    } else {
      unlink(page);
    }
    if (page->used != 0) {
      page->refile_at = 0;
      push(open_[size_class], page);
    } else if (spare_pages_ < max_spare_pages) {
      push(spare_, page);
      ++spare_pages_;
    } else {
      upstream_->deallocate(page, page_request_bytes, page_bytes);
    }
  }

  const SizeClassTable* table_;
  Upstream* upstream_;
  std::size_t live_blocks_ = 0;
  std::size_t live_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
  Page no_page_;  // always empty, which saves the fast path a test
  std::array<Page*, SizeClassTable::max_classes> current_{};
  std::array<Page*, SizeClassTable::max_classes> open_{};
  Page* full_ = nullptr;
  Page* spare_ = nullptr;
  std::size_t spare_pages_ = 0;
};

}  // namespace particlebench::detail
