#include "catalog/families.hpp"
#include "particlebench/allocators/frame_arena.hpp"
#include "particlebench/allocators/free_list_pool.hpp"
#include "particlebench/bench/builtin_containers.hpp"
#include "workload/allocation_patterns.hpp"

namespace particlebench::bench {
namespace {

using namespace builtin;
using Driver = std::unique_ptr<AllocatorDriver>;

template <class A>
Driver plain(const AllocatorSetup& /*setup*/) {
  return drive<A>();
}

template <class A>
Driver with_block_size(const AllocatorSetup& setup) {
  return drive<A>(setup.largest_bytes, request_alignment);
}

template <BinCache Cache>
Driver with_bins(const AllocatorSetup& setup) {
  const std::size_t bins = setup.parameter != 0 ? setup.parameter : default_bins_per_basket;
  return drive<BinPool<Cache>>(setup.largest_bytes, request_alignment, bins);
}

template <class A>
Driver with_arena(const AllocatorSetup& setup) {
  return drive<A>(setup.parameter != 0 ? setup.parameter : A::default_arena_bytes);
}

// Its type fixes its block size.
Driver object_pool(const AllocatorSetup& setup) {
  if (setup.largest_bytes > one_size_bytes) return nullptr;
  return drive<ObjectPoolAllocator<one_size_bytes, request_alignment>>();
}

Driver tuned(const AllocatorSetup& setup) { return drive<SizeClassAllocator>(setup.tuned_classes); }

void add_pools(Catalog& catalog) {
  const auto bins = [](std::string_view declaration) {
    return StrategyInfo{
        .parameter = "bins", .one_size = true, .searches = true, .declaration = declaration};
  };
  add_allocator(catalog,
                allocator("pool", "bin", "bin_pool",
                          "The 2004 BinAllocator: baskets of 500, last free cached",
                          bins("particlebench::BinPool<> pool(sizeof(T), alignof(T));")),
                with_bins<BinCache::last_freed>);
  add_allocator(catalog,
                allocator("pool", "bin-uncached", "bin_pool", "The same with no cached bin",
                          bins("particlebench::BinPool<particlebench::BinCache::none> "
                               "pool(sizeof(T), alignof(T));")),
                with_bins<BinCache::none>);
  add_allocator(
      catalog,
      allocator("pool", "free-list-pool", "free_list_pool",
                "Free blocks linked through their own bytes",
                {.one_size = true,
                 .declaration = "particlebench::FreeListPool pool(sizeof(T), alignof(T));"}),
      with_block_size<FreeListPool>);
}

void add_game_allocators(Catalog& catalog) {
  const auto arena = [](std::string_view declaration) {
    return StrategyInfo{.parameter = "arena bytes",
                        .searches = true,
                        .parameter_is = ParameterIs::bytes,
                        .declaration = declaration};
  };
  add_allocator(
      catalog,
      allocator("game", "first-fit", "first_fit", "One arena and a map; a free flags the block",
                arena("particlebench::FirstFit arena;")),
      with_arena<FirstFit>);
  add_allocator(
      catalog,
      allocator("game", "first-fit-erase", "first_fit", "The same; a free erases the map entry",
                arena("particlebench::FirstFitErase arena;")),
      with_arena<FirstFitErase>);
  add_allocator(catalog,
                allocator("game", "guard-pool", "guard_pool",
                          "Fixed blocks with guard bytes that each free checks",
                          {.one_size = true,
                           .first_blocks = GuardPool::blocks_per_chunk,
                           .declaration = "particlebench::GuardPool pool(sizeof(T), alignof(T));"}),
                with_block_size<GuardPool>);
  add_allocator(
      catalog,
      allocator("game", "guard-pool-fifo", "guard_pool",
                "The same as published: blocks come off a vector's front",
                {.one_size = true,
                 .searches = true,
                 .first_blocks = GuardPool::blocks_per_chunk,
                 .declaration = "particlebench::GuardPoolFifo pool(sizeof(T), alignof(T));"}),
      with_block_size<GuardPoolFifo>);
  add_allocator(
      catalog,
      allocator("game", "object-pool", "object_pool", "Typed pool of objects that stay constructed",
                {.one_size = true, .declaration = "particlebench::ObjectPool<T> pool;"}),
      object_pool);
  add_allocator(
      catalog,
      allocator("game", "size-class", "size_class", "16 KB pages, each serving one size class",
                {.declaration = "particlebench::SizeClassAllocator allocator;"}),
      plain<SizeClassAllocator>);
  add_allocator(
      catalog,
      allocator("game", "size-class-tuned", "size_class",
                "The same with 16 classes fitted to the pattern or trace", {.fits_classes = true}),
      tuned);
  add_allocator(
      catalog,
      allocator("game", "size-class-concurrent", "size_class_concurrent",
                "size-class behind lock-free thread caches",
                {.threaded = true,
                 .declaration = "particlebench::ConcurrentSizeClassAllocator allocator;"}),
      plain<ConcurrentSizeClassAllocator>);
  add_allocator(
      catalog,
      allocator(
          "game", "frame-arena", "frame_arena", "Bumps a pointer, and is reset each frame",
          {.per_frame = true,
           .declaration = "particlebench::FrameArena arena;  // arena.reset() after each frame"}),
      plain<FrameArena>);
}

void add_peers(Catalog& catalog) {
  add_allocator(
      catalog,
      outside("peer", "pmr-pool", "memory_resource", "std::pmr::unsynchronized_pool_resource",
              {.declaration = "std::pmr::unsynchronized_pool_resource pool;"}),
      plain<std::pmr::unsynchronized_pool_resource>);
  add_allocator(catalog,
                outside("peer", "pmr-monotonic", "memory_resource",
                        "std::pmr::monotonic_buffer_resource, on a buffer that holds a frame",
                        {.per_frame = true,
                         .declaration = "std::pmr::monotonic_buffer_resource arena(buffer, bytes); "
                                        " // a new one for each frame"}),
                [](const AllocatorSetup& setup) { return drive<Monotonic>(setup.peak_bytes); });
  add_allocator(
      catalog,
      outside("peer", "boost-pool", "boost/pool/pool.hpp", "Boost.Pool, unordered and with no lock",
              {.one_size = true, .declaration = "boost::pool<> pool(sizeof(T));"}),
      with_block_size<BoostPool>);
  const StrategyInfo foonathan = outside(
      "peer", "foonathan-pool", "foonathan/memory/memory_pool.hpp", "foonathan/memory's node pool",
      {.missing_package = foonathan_missing,
       .one_size = true,
       .declaration = "foonathan::memory::memory_pool<> pool(sizeof(T), 64 * 1024);",
       .link = "-lfoonathan_memory"});
#ifdef PARTICLEBENCH_HAS_FOONATHAN
  add_allocator(catalog, foonathan, with_block_size<FoonathanPool>);
#else
  add_allocator(catalog, foonathan, nullptr);
#endif
}

}  // namespace

Driver make_size_class_driver(std::span<const std::uint16_t> classes,
                              std::pmr::memory_resource* upstream) {
  return drive<SizeClassAllocator>(classes, upstream);
}

void add_allocators(Catalog& catalog) {
  add_allocator(catalog,
                outside("malloc", "malloc", "cstdlib",
                        "The system's malloc; or @mimalloc, @jemalloc, @tcmalloc",
                        {.threaded = true, .is_malloc = true}),
                plain<SystemMalloc>);
  add_pools(catalog);
  add_game_allocators(catalog);
  add_peers(catalog);
}

}  // namespace particlebench::bench
