#include "allocators/subjects.hpp"

#include "particlebench/allocators/bin_pool.hpp"
#include "particlebench/allocators/first_fit.hpp"
#include "particlebench/allocators/frame_arena.hpp"
#include "particlebench/allocators/free_list_pool.hpp"
#include "particlebench/allocators/guard_pool.hpp"
#include "particlebench/allocators/object_pool.hpp"
#include "particlebench/allocators/size_class.hpp"
#include "particlebench/allocators/size_class_concurrent.hpp"
#include "particlebench/concepts.hpp"

namespace particlebench::test {
namespace {

using Upstream = std::pmr::memory_resource*;

template <ByteAllocator A>
class Erased final : public AnyAllocator {
 public:
  template <class... Arguments>
  explicit Erased(const Arguments&... arguments) : allocator_(arguments...) {}

  void* allocate(std::size_t bytes, std::size_t alignment) override {
    return allocator_.allocate(bytes, alignment);
  }
  void deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    allocator_.deallocate(block, bytes, alignment);
  }
  AllocatorStats stats() const override { return allocator_.stats(); }

 private:
  A allocator_;
};

// An arena's frame ends when its last block is freed. It cannot count frees, so this does.
class ArenaWithFrames final : public AnyAllocator {
 public:
  explicit ArenaWithFrames(Upstream upstream) : arena_(1024, upstream) {}

  void* allocate(std::size_t bytes, std::size_t alignment) override {
    void* const block = arena_.allocate(bytes, alignment);
    ++blocks_;
    bytes_ += bytes;
    return block;
  }
  void deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    arena_.deallocate(block, bytes, alignment);
    bytes_ -= bytes;
    if (--blocks_ == 0) arena_.reset();
  }
  AllocatorStats stats() const override {
    AllocatorStats stats = arena_.stats();
    stats.live_blocks = blocks_;
    stats.live_bytes = bytes_;
    return stats;
  }

 private:
  FrameArena arena_;
  std::size_t blocks_ = 0;
  std::size_t bytes_ = 0;
};

template <class A, auto... Arguments>
AnyAllocator* create(Upstream upstream) {
  return new Erased<A>(Arguments..., upstream);
}

template <class A, const auto& Classes>
AnyAllocator* create_with_classes(Upstream upstream) {
  return new Erased<A>(Classes, upstream);
}

template <std::size_t Bytes, std::size_t Alignment>
void add_pools_and_arenas(std::vector<AllocatorSubject>& subjects) {
  constexpr std::size_t bins = 37;
  constexpr std::size_t arena = 4096;
  const auto add = [&](const char* name, AnyAllocator* (*factory)(Upstream)) {
    subjects.push_back({name, Bytes, Alignment, factory});
  };
  add("BinPool", create<BinPool<BinCache::last_freed>, Bytes, Alignment, bins>);
  add("BinPoolUncached", create<BinPool<BinCache::none>, Bytes, Alignment, bins>);
  add("FreeListPool", create<FreeListPool, Bytes, Alignment>);
  add("GuardPool", create<GuardPool, Bytes, Alignment>);
  add("GuardPoolFifo", create<GuardPoolFifo, Bytes, Alignment>);
  add("ObjectPool", create<ObjectPoolAllocator<Bytes, Alignment>>);
  add("FrameArena",
      [](Upstream upstream) -> AnyAllocator* { return new ArenaWithFrames(upstream); });
  add("FirstFit", create<FirstFit, arena, FirstFit::no_limit>);
  add("FirstFitErase", create<FirstFitErase, arena, FirstFit::no_limit>);
}

}  // namespace

std::vector<AllocatorSubject> allocator_subjects() {
  std::vector<AllocatorSubject> subjects{
      {"SizeClass", 48, 16, create_with_classes<SizeClassAllocator, default_size_classes>},
      {"SizeClass", 1, 1, create_with_classes<SizeClassAllocator, default_size_classes>},
      {"TunedSizeClass", 116, 4,
       create_with_classes<TunedSizeClassAllocator, strangers_wrath_size_classes>},
      {"ConcurrentSizeClass", 48, 16,
       create_with_classes<ConcurrentSizeClassAllocator, default_size_classes>},
      {"ConcurrentSizeClass", 1, 1,
       create_with_classes<ConcurrentSizeClassAllocator, default_size_classes>}};
  add_pools_and_arenas<44, 4>(subjects);
  add_pools_and_arenas<1, 1>(subjects);     // smaller than a pointer
  add_pools_and_arenas<72, 128>(subjects);  // over-aligned
  return subjects;
}

}  // namespace particlebench::test
