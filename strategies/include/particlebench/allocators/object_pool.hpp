// The typed pool from GLPeas' postmortem of Carcophony. Objects stay constructed between uses, so
// they keep whatever they own: acquire calls init(arguments...), and release calls shutdown().
// Costs: a pointer and a flag for each object. A steady state allocates nothing. Never shrinks.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <new>
#include <utility>
#include <vector>

#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/pools/upstream.hpp"

namespace particlebench {

// T is default-constructible. Its init and shutdown are optional. They may use the pool, and its
// constructor may not.
template <class T>
class ObjectPool {
 public:
  explicit ObjectPool(std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : upstream_(upstream) {}

  // Destroys every object, leaked ones too.
  ~ObjectPool() {
    for (std::size_t i = 0; i < constructed_; ++i) {
      detail::unpoison(slot(i), sizeof(T));
      std::destroy_at(std::launder(static_cast<T*>(slot(i))));
    }
  }

  template <class... Arguments>
  [[nodiscard]] T* acquire(Arguments&&... arguments) {
    if (idle_.empty()) [[unlikely]] {
      construct_one();
    }
    T* const object = idle_.back();
    idle_.pop_back();  // before init, which may itself use the pool
    detail::unpoison(object, sizeof(T));
    in_use(object) = true;
    if constexpr (sizeof...(Arguments) > 0 || requires { object->init(); }) {
      const auto put_back = [this](T* unused) { make_idle(unused); };
      std::unique_ptr<T, decltype(put_back)> if_init_throws(object, put_back);
      object->init(std::forward<Arguments>(arguments)...);
      return if_init_throws.release();
    }
    return object;
  }

  // Stops the program if the object has been released already.
  void release(T* object) {
    assert(object != nullptr);
    if (!in_use(object)) [[unlikely]] {
      detail::abort_with("an object was released twice to an ObjectPool");
    }
    if constexpr (requires { object->shutdown(); }) object->shutdown();
    make_idle(object);
  }

  // Those still live at the end have leaked.
  std::size_t live() const { return constructed_ - idle_.size(); }
  std::size_t peak() const { return constructed_; }

  AllocatorStats stats() const {
    return upstream_.stats(live(), live() * sizeof(T), peak() * sizeof(T));
  }

 private:
  static constexpr std::size_t objects_per_chunk = 64;

  // The flag lies just before its object, and so mostly in a cache line that is wanted anyway.
  static constexpr std::size_t lead = std::max<std::size_t>(alignof(T), 8);
  static constexpr std::size_t stride = lead + detail::align_up(sizeof(T), lead);

  static bool& in_use(T* object) { return *(reinterpret_cast<bool*>(object) - 1); }

  void* slot(std::size_t index) const {
    return chunks_[index / objects_per_chunk].first + index % objects_per_chunk * stride + lead;
  }

  void make_idle(T* object) {
    in_use(object) = false;
    idle_.push_back(object);
    detail::poison(object, sizeof(T));
  }

  PARTICLEBENCH_NOINLINE void construct_one() {
    // With room for every object, a release cannot fail.
    if (idle_.capacity() == constructed_)
      idle_.reserve(std::max(objects_per_chunk, 2 * constructed_));
    if (constructed_ == chunks_.size() * objects_per_chunk) {
      chunks_.add(objects_per_chunk * stride, lead);
    }
    detail::unpoison(static_cast<std::byte*>(slot(constructed_)) - 1, 1 + sizeof(T));
    idle_.push_back(::new (slot(constructed_)) T());
    ++constructed_;
  }

  detail::Upstream upstream_;
  detail::Chunks chunks_{upstream_};
  std::pmr::vector<T*> idle_{&upstream_};
  std::size_t constructed_ = 0;
};

// An ObjectPool of raw blocks, which makes it a byte allocator.
template <std::size_t Bytes, std::size_t Alignment = alignof(std::max_align_t)>
class ObjectPoolAllocator : public detail::FixedSizePool<ObjectPoolAllocator<Bytes, Alignment>> {
  using Base = detail::FixedSizePool<ObjectPoolAllocator>;

 public:
  explicit ObjectPoolAllocator(
      std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
      : Base(Bytes, Alignment, upstream) {}

  using Base::allocate;
  using Base::deallocate;

  void* allocate() { return blocks_.acquire(); }
  void deallocate(void* block) { blocks_.release(static_cast<Block*>(block)); }

  AllocatorStats stats() const { return this->block_stats(blocks_.live(), blocks_.peak()); }

 private:
  struct alignas(std::max(Alignment, alignof(void*))) Block {
    std::array<std::byte, Bytes> bytes;
  };

  ObjectPool<Block> blocks_{&this->upstream_};
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
