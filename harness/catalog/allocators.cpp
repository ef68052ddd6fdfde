#include "catalog/families.hpp"
#include "catalog/peer_allocators.hpp"
#include "particlebench/allocators/bin_pool.hpp"
#include "particlebench/allocators/first_fit.hpp"
#include "particlebench/allocators/free_list_pool.hpp"
#include "particlebench/allocators/guard_pool.hpp"
#include "particlebench/allocators/object_pool.hpp"
#include "particlebench/allocators/size_class.hpp"
#include "particlebench/allocators/size_class_concurrent.hpp"
#include "workload/allocation_patterns.hpp"

namespace particlebench::bench {
namespace {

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
  add_allocator(catalog,
                {.name = "bin",
                 .family = "pool",
                 .header = "particlebench/allocators/bin_pool.hpp",
                 .summary = "The 2004 BinAllocator: baskets of 500, last free cached",
                 .parameter = "bins",
                 .one_size = true,
                 .searches = true},
                with_bins<BinCache::last_freed>);
  add_allocator(catalog,
                {.name = "bin-uncached",
                 .family = "pool",
                 .header = "particlebench/allocators/bin_pool.hpp",
                 .summary = "The same with no cached bin",
                 .parameter = "bins",
                 .one_size = true,
                 .searches = true},
                with_bins<BinCache::none>);
  add_allocator(catalog,
                {.name = "free-list-pool",
                 .family = "pool",
                 .header = "particlebench/allocators/free_list_pool.hpp",
                 .summary = "Free blocks linked through their own bytes",
                 .one_size = true},
                with_block_size<FreeListPool>);
}

void add_game_allocators(Catalog& catalog) {
  add_allocator(catalog,
                {.name = "first-fit",
                 .family = "game",
                 .header = "particlebench/allocators/first_fit.hpp",
                 .summary = "One arena and a map; a free flags the block",
                 .parameter = "arena bytes",
                 .searches = true},
                with_arena<FirstFit>);
  add_allocator(catalog,
                {.name = "first-fit-erase",
                 .family = "game",
                 .header = "particlebench/allocators/first_fit.hpp",
                 .summary = "The same; a free erases the map entry",
                 .parameter = "arena bytes",
                 .searches = true},
                with_arena<FirstFitErase>);
  add_allocator(catalog,
                {.name = "guard-pool",
                 .family = "game",
                 .header = "particlebench/allocators/guard_pool.hpp",
                 .summary = "Fixed blocks with guard bytes that each free checks",
                 .one_size = true},
                with_block_size<GuardPool>);
  add_allocator(catalog,
                {.name = "guard-pool-fifo",
                 .family = "game",
                 .header = "particlebench/allocators/guard_pool.hpp",
                 .summary = "The same as published: blocks come off a vector's front",
                 .one_size = true,
                 .searches = true},
                with_block_size<GuardPoolFifo>);
  add_allocator(catalog,
                {.name = "object-pool",
                 .family = "game",
                 .header = "particlebench/allocators/object_pool.hpp",
                 .summary = "Typed pool of objects that stay constructed",
                 .one_size = true},
                object_pool);
  add_allocator(catalog,
                {.name = "size-class",
                 .family = "game",
                 .header = "particlebench/allocators/size_class.hpp",
                 .summary = "16 KB pages, each serving one size class"},
                plain<SizeClassAllocator>);
  add_allocator(catalog,
                {.name = "size-class-tuned",
                 .family = "game",
                 .header = "particlebench/allocators/size_class.hpp",
                 .summary = "The same with 16 classes fitted to the pattern or trace"},
                tuned);
  add_allocator(catalog,
                {.name = "size-class-concurrent",
                 .family = "game",
                 .header = "particlebench/allocators/size_class_concurrent.hpp",
                 .summary = "size-class behind lock-free thread caches",
                 .threaded = true},
                plain<ConcurrentSizeClassAllocator>);
}

void add_peers(Catalog& catalog) {
  add_allocator(catalog,
                {.name = "pmr-pool",
                 .family = "peer",
                 .header = "memory_resource",
                 .summary = "std::pmr::unsynchronized_pool_resource"},
                plain<std::pmr::unsynchronized_pool_resource>);
  add_allocator(catalog,
                {.name = "boost-pool",
                 .family = "peer",
                 .header = "boost/pool/pool.hpp",
                 .summary = "Boost.Pool, unordered and with no lock",
                 .one_size = true},
                with_block_size<BoostPool>);
  const StrategyInfo foonathan{.name = "foonathan-pool",
                               .family = "peer",
                               .header = "foonathan/memory/memory_pool.hpp",
                               .summary = "foonathan/memory's node pool",
                               .missing_package = foonathan_missing,
                               .one_size = true};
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
                {.name = "malloc",
                 .family = "malloc",
                 .header = "cstdlib",
                 .summary = "The system's malloc; or @mimalloc, @jemalloc, @tcmalloc",
                 .threaded = true},
                plain<SystemMalloc>);
  add_pools(catalog);
  add_game_allocators(catalog);
  add_peers(catalog);
}

}  // namespace particlebench::bench
