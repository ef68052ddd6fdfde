// A bump allocator for whatever dies by the end of the frame. A free does nothing, and reset()
// takes everything back at once. It grows in chunks, which it keeps, so a steady frame allocates
// nothing. It runs no destructors. Under ASan, use of a block after its reset, or past its end, is
// reported.
// Costs: until trim(), it holds up to twice its largest frame, and one first chunk more.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/upstream.hpp"

namespace particlebench {

class FrameArena {
 public:
  static constexpr std::size_t default_chunk_bytes = std::size_t{64} << 10;

  // A place to rewind to. It lasts until a reset, or a rewind to an earlier one.
  class Marker {
    friend FrameArena;
    std::size_t chunks_ = 0;
    std::size_t left_ = 0;
    std::size_t bytes_before_ = 0;
    std::size_t blocks_ = 0;
    std::size_t resets_ = 0;
  };

  // Takes back, at the end of a scope, all that was allocated within it.
  class Scope {
   public:
    explicit Scope(FrameArena& arena) : arena_(&arena), marker_(arena.mark()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { arena_->rewind(marker_); }

   private:
    FrameArena* arena_;
    Marker marker_;
  };

  explicit FrameArena(std::size_t first_chunk_bytes = default_chunk_bytes,
                      std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : first_chunk_bytes_(std::min(first_chunk_bytes, detail::impossible_bytes)),
        upstream_(upstream) {}

  void* allocate(std::size_t bytes, std::size_t alignment) {
    assert(std::has_single_bit(alignment));
    // The chunk's end is aligned, so counting down to it keeps the alignment.
    const std::size_t left =
        (gap == 0 ? left_ : left_ - std::min(left_, gap)) & ~(std::max(alignment, gap) - 1);
    // A request for nothing wraps round, and gets a byte of its own from the slow path.
    if (bytes - 1 >= left || alignment > chunk_alignment) [[unlikely]] {
      return allocate_slowly(bytes, alignment);
    }
    return bump(left, bytes);
  }

  void deallocate(void* /*block*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {}

  void reset() {
    Marker start;
    start.resets_ = resets_;
    rewind(start);
    ++resets_;
  }

  Marker mark() const {
    Marker marker;
    marker.chunks_ = chunks_in_use_;
    marker.left_ = left_;
    marker.bytes_before_ = bytes_before_;
    marker.blocks_ = blocks_;
    marker.resets_ = resets_;
    return marker;
  }

  void rewind(const Marker& marker) {
    if (marker.resets_ != resets_ || marker.blocks_ > blocks_ || marker.chunks_ > chunks_in_use_)
      detail::abort_with("a FrameArena was rewound to a marker that it had already gone back past");
    peak_bytes_ = std::max(peak_bytes_, used_bytes());
    for (; chunks_in_use_ > marker.chunks_; --chunks_in_use_)
      detail::poison(current().first, current().bytes);
    end_ = chunks_in_use_ == 0 ? nullptr : current().first + current().bytes;
    left_ = marker.left_;
    bytes_before_ = marker.bytes_before_;
    blocks_ = marker.blocks_;
    detail::poison(end_ - left_, left_);
  }

  // Gives back the chunks that are not in use, which after a reset is all of them.
  void trim() { chunks_.keep_first(chunks_in_use_); }

  // A block is live until it is reset or rewound, whether or not it was freed.
  AllocatorStats stats() const {
    return upstream_.stats(blocks_, used_bytes(), std::max(peak_bytes_, used_bytes()));
  }

 private:
  static constexpr std::size_t chunk_alignment = 64;
#ifdef PARTICLEBENCH_ASAN
  static constexpr std::size_t gap = 8;  // between blocks, so that an overrun is seen
#else
  static constexpr std::size_t gap = 0;
#endif

  const detail::Chunks::Chunk& current() const { return chunks_[chunks_in_use_ - 1]; }

  std::size_t used_bytes() const {
    return chunks_in_use_ == 0 ? 0 : bytes_before_ + current().bytes - left_;
  }

  void* bump(std::size_t left, std::size_t bytes) {
    std::byte* const block = end_ - left;
    left_ = left - bytes;
    ++blocks_;
    detail::unpoison(block, bytes);
    return block;
  }

  PARTICLEBENCH_NOINLINE void* allocate_slowly(std::size_t bytes, std::size_t alignment) {
    if (bytes > detail::impossible_bytes / 2) detail::throw_bad_alloc();
    bytes = std::max<std::size_t>(bytes, 1);
    alignment = std::max(alignment, gap);
    const std::size_t with_padding = bytes + gap + alignment - 1;
    if (left_ < with_padding) next_chunk(with_padding);
    const auto end = reinterpret_cast<std::uintptr_t>(end_);
    return bump(end - detail::align_up(end - left_ + gap, alignment), bytes);
  }

  // A chunk is left only for a block that is larger than its unused end, so those in use hold at
  // most twice what is used. One that is too small is given back, since skipping it would break
  // that.
  void next_chunk(std::size_t least_bytes) {
    if (chunks_in_use_ == chunks_.size() || chunks_[chunks_in_use_].bytes < least_bytes) {
      trim();
      std::size_t held = 0;
      for (std::size_t i = 0; i < chunks_.size(); ++i) held += chunks_[i].bytes;
      const std::size_t to_double = std::max(2 * used_bytes(), held) - held;
      std::size_t wanted = std::max({first_chunk_bytes_, to_double, least_bytes});
      detail::with_second_try(
          [&] { return chunks_.add(detail::align_up(wanted, chunk_alignment), chunk_alignment); },
          [&] { wanted = least_bytes; });
    }
    bytes_before_ = used_bytes();
    ++chunks_in_use_;
    left_ = current().bytes;
    end_ = current().first + left_;
  }

  std::size_t left_ = 0;
  std::byte* end_ = nullptr;  // of the current chunk
  std::size_t chunks_in_use_ = 0;
  std::size_t blocks_ = 0;        // apart from left_, or GCC stores the two through a slow vector
  std::size_t bytes_before_ = 0;  // used in the earlier chunks
  std::size_t peak_bytes_ = 0;
  std::size_t resets_ = 0;
  std::size_t first_chunk_bytes_;
  detail::Upstream upstream_;
  detail::Chunks chunks_{upstream_};
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
