// Every built-in container, in parts. `to` is the catalog, or a model.
#pragma once

#include "particlebench/allocators/first_fit.hpp"
#include "particlebench/allocators/guard_pool.hpp"
#include "particlebench/allocators/object_pool.hpp"
#include "particlebench/allocators/size_class.hpp"
#include "particlebench/allocators/size_class_concurrent.hpp"
#include "particlebench/bench/catalog.hpp"
#include "particlebench/bench/peer_allocators.hpp"
#include "particlebench/containers/bin_list_uncached.hpp"
#include "particlebench/containers/bitmap_pool_simd.hpp"
#include "particlebench/containers/double_buffer.hpp"
#include "particlebench/containers/dual_list_splice.hpp"
#include "particlebench/containers/flat_array.hpp"
#include "particlebench/containers/free_list.hpp"
#include "particlebench/containers/free_list_doubly.hpp"
#include "particlebench/containers/list_of_pointers.hpp"
#include "particlebench/containers/ring.hpp"
#include "particlebench/containers/slot_map_simd.hpp"
#include "particlebench/containers/soa_emitters.hpp"
#include "particlebench/containers/soa_ordered.hpp"
#include "particlebench/containers/soa_parallel.hpp"
#include "particlebench/containers/soa_plain.hpp"
#include "particlebench/containers/soa_pool.hpp"
#include "particlebench/containers/soa_scalar.hpp"
#include "particlebench/containers/soa_simd.hpp"
#include "particlebench/containers/stable_vector.hpp"
#include "particlebench/containers/static_array.hpp"
#include "particlebench/containers/swap_vector.hpp"
#include "particlebench/containers/vector_pool.hpp"
#include "particlebench/containers/vector_simd.hpp"
#ifdef PARTICLEBENCH_HAS_COLONY
#include "particlebench/containers/plf_colony.hpp"
#endif
#ifdef PARTICLEBENCH_HAS_ENTT
#include "particlebench/containers/entt.hpp"
#endif

namespace particlebench::bench::builtin {

// The largest `basic` particle of a container that would make the build too long at every size.
inline constexpr std::size_t few_sizes = core_particle_bytes;

template <class P>
using EmittersAlike = SoaEmitters<P, Unused>;

void add_emitters(Catalog& catalog, const StrategyInfo& info, auto construct) {
  add_container<EmittersAlike, few_sizes>(catalog, info, construct);
}

template <class P>
using PublishedDualList = DualList<P>;
template <class P>
using CachedBinList = BinList<P>;
template <class P>
using ObjectPoolList =
    AllocatorList<P, ObjectPoolAllocator<sizeof(ListNodeLayout<P>), alignof(ListNodeLayout<P>)>>;

template <class Slot>
using NodeIn = ListNodeLayout<typename std::remove_reference_t<Slot>::value_type::value_type>;

inline constexpr auto with_node_size = [](auto& slot, const Sizing& /*sizing*/) {
  slot.emplace(sizeof(NodeIn<decltype(slot)>), alignof(NodeIn<decltype(slot)>));
};

void add_part(Part<0> /*the 2004 article's*/, auto& to) {
  const StrategyInfo fixed{.parameter = "capacity", .parameter_is = ParameterIs::capacity};
  const auto with_capacity = [](auto& slot, const Sizing& sizing) {
    slot.emplace(sizing.parameter_or(sizing.capacity));
  };
  // A model's particle may have no age, and then the first one found goes.
  const auto evicting = [](auto& slot, const Sizing& sizing) {
    using P = typename std::remove_reference_t<decltype(slot)>::value_type::value_type;
    if constexpr (is_basic_particle<P>) {
      slot.emplace(sizing.parameter_or(sizing.capacity));
    } else {
      slot.emplace(sizing.parameter_or(sizing.capacity), [](const P& /*particle*/) { return 0; });
    }
  };
  add_container<StaticArray>(
      to,
      container("array", "static-array",
                "Fixed slots, all visited; when full, replaces the closest to dying", fixed),
      evicting);
  add_container<SwapVector>(
      to, container("array", "swap-vector", "std::vector; the last particle fills a hole"));
  add_container<FlatArray>(
      to,
      container("array", "flat-array",
                "Fixed array; the last particle fills a hole; refuses when full",
                {.parameter = "capacity", .parameter_is = ParameterIs::capacity}),
      with_capacity);
  add_container<ListOfPointers>(
      to, container("list", "list-of-pointers", "std::list of separately allocated particles"));
  add_container<ListOfObjects>(to, container("list", "list-of-objects", "std::list of particles"));
  add_container<PublishedDualList>(
      to, container("list", "dual-list",
                    "Live and dead lists; particles are reused, list nodes are not"));
  add_container<DualListSplice>(
      to, container("list", "dual-list-splice",
                    "Live and dead lists, with the nodes spliced between them"));
}

void add_part(Part<1> /*its pooled lists*/, auto& to) {
  const auto with_bins = [](auto& slot, const Sizing& sizing) {
    slot.emplace(sizing.parameter_or(default_bins_per_basket));
  };
  add_container<CachedBinList>(
      to,
      container("pool", "bin-list",
                "std::list on the BinAllocator: baskets of 500, last free cached",
                {.parameter = "bins"}),
      with_bins);
  add_container<BinListUncached>(
      to,
      container("pool", "bin-list-uncached", "The same with no cached bin", {.parameter = "bins"}),
      with_bins);
  add_container<FreeList>(
      to, container("pool", "free-list", "Growable pool with one link inside each node"));
  add_container<FreeListDoubly>(
      to, container("pool", "free-list-doubly", "Growable pool with two links inside each node"));
}

// NOLINTBEGIN(bugprone-macro-parentheses): they join strings
#define PARTICLEBENCH_LIST_ON_(allocator, arguments) \
  "particlebench::AllocatorList<Particle, particlebench::" allocator "> particles" arguments ";"
#define PARTICLEBENCH_NODE_BYTES_ "sizeof(particlebench::ListNodeLayout<Particle>)"
// NOLINTEND(bugprone-macro-parentheses)

void add_part(Part<2> /*lists on game allocators*/, auto& to) {
  const auto arena = [](std::string_view declaration) {
    return StrategyInfo{
        .parameter = "arena bytes", .parameter_is = ParameterIs::bytes, .declaration = declaration};
  };
  const auto chunked = [](std::string_view declaration) {
    return StrategyInfo{.first_blocks = GuardPool::blocks_per_chunk, .declaration = declaration};
  };
  // A game would have one arena, so many containers share out the default size.
  const auto with_arena = [](auto& slot, const Sizing& sizing) {
    slot.emplace(sizing.parameter_or(FirstFit::default_arena_bytes / sizing.containers));
  };
  const auto with_class_for_node = [](auto& slot, const Sizing& /*sizing*/) {
    slot.emplace(std::array<std::uint16_t, 1>{
        std::min(sizeof(NodeIn<decltype(slot)>), SizeClassTable::max_block_bytes)});
  };
  add_container<ListOn<FirstFit>::List>(
      to,
      allocator("allocator-list", "first-fit-list", "first_fit", "std::list on first-fit",
                arena(PARTICLEBENCH_LIST_ON_("FirstFit", ""))),
      with_arena);
  add_container<ListOn<FirstFitErase>::List>(
      to,
      allocator("allocator-list", "first-fit-erase-list", "first_fit",
                "std::list on first-fit-erase", arena(PARTICLEBENCH_LIST_ON_("FirstFitErase", ""))),
      with_arena);
  add_container<ListOn<GuardPool>::List>(
      to,
      allocator("allocator-list", "guard-pool-list", "guard_pool", "std::list on guard-pool",
                chunked(PARTICLEBENCH_LIST_ON_("GuardPool", "(" PARTICLEBENCH_NODE_BYTES_ ")"))),
      with_node_size);
  add_container<ListOn<GuardPoolFifo>::List>(
      to,
      allocator(
          "allocator-list", "guard-pool-fifo-list", "guard_pool", "std::list on guard-pool-fifo",
          chunked(PARTICLEBENCH_LIST_ON_("GuardPoolFifo", "(" PARTICLEBENCH_NODE_BYTES_ ")"))),
      with_node_size);
  add_container<ObjectPoolList>(
      to, allocator("allocator-list", "object-pool-list", "object_pool", "std::list on object-pool",
                    {.declaration = PARTICLEBENCH_LIST_ON_(
                         "ObjectPoolAllocator<" PARTICLEBENCH_NODE_BYTES_ ">", "")}));
  add_container<ListOn<SizeClassAllocator>::List>(
      to, allocator("allocator-list", "size-class-list", "size_class", "std::list on size-class",
                    {.declaration = PARTICLEBENCH_LIST_ON_("SizeClassAllocator", "")}));
  add_container<ListOn<SizeClassAllocator>::List>(
      to,
      allocator("allocator-list", "size-class-tuned-list", "size_class",
                "std::list on size-class, with one class that fits the node",
                {.declaration = PARTICLEBENCH_LIST_ON_(
                     "SizeClassAllocator",
                     "(std::array<std::uint16_t, 1>{" PARTICLEBENCH_NODE_BYTES_ "})")}),
      with_class_for_node);
  add_container<ListOn<ConcurrentSizeClassAllocator>::List>(
      to, allocator("allocator-list", "size-class-concurrent-list", "size_class_concurrent",
                    "std::list on size-class-concurrent",
                    {.declaration = PARTICLEBENCH_LIST_ON_("ConcurrentSizeClassAllocator", "")}));
}

void add_part(Part<3> /*dense containers*/, auto& to) {
  add_container<StableVector>(
      to, container("dense", "stable-vector", "std::vector, compacted in order during the update"));
  add_container<Ring>(to, container("dense", "ring", "Ring buffer that expires from its tail"));
  add_container<BitmapPool>(
      to, container("dense", "bitmap-pool", "Chunks of 64 with an occupancy bitmap"));
  add_container<SlotMap>(
      to, container("dense", "slot-map", "Dense storage behind generation-checked handles"));
  add_container<DoubleBuffer>(
      to, container("dense", "double-buffer",
                    "Survivors go to a back buffer, so other threads can read a frame"));
  add_container<VectorPool>(
      to, container("dense", "vector-pool", "One swap-vector for all instances of an effect",
                    {.pooled = true}));
  const StrategyInfo packs{.uses_packs = true};
  add_container<VectorSimd, few_sizes>(
      to, container("dense", simd_vector, "swap-vector, with SIMD on the structs where they lie",
                    packs));
  add_container<SlotMapSimd, few_sizes>(
      to, container("dense", "slot-map-simd", "slot-map, with the same SIMD", packs));
  add_container<BitmapPoolSimd, few_sizes>(
      to, container("dense", "bitmap-pool-simd", "bitmap-pool, with the same SIMD", packs));
}

void add_part(Part<4> /*structures of arrays*/, auto& to) {
  add_container<SoaPlain>(
      to, container("soa", "soa-plain",
                    "A std::vector for each field, and loops for the compiler to vectorise"));
  add_container<SoaScalar>(
      to, container("soa", "soa-scalar", "soa-simd's layout, one particle at a time"));
  add_container<SoaSimd>(to,
                         container("soa", "soa-simd", "Structure of arrays, one fused SIMD pass",
                                   {.uses_packs = true}));
  add_container<SoaOrdered>(
      to, container("soa", "soa-ordered", "SIMD structure of arrays in spawn order",
                    {.uses_packs = true}));
  add_container<SoaPool>(to,
                         container("soa", "soa-pool", "One soa-simd for all instances of an effect",
                                   {.uses_packs = true, .pooled = true}));
  add_emitters(to,
               container("soa", "soa-emitters", "All emitters in one pool, each with its own state",
                         {.threaded = true, .uses_packs = true, .pooled = true}),
               [](auto& pool, const Sizing& sizing) { pool.set_jobs(*sizing.jobs); });
  add_container<SoaParallel>(
      to,
      container("soa", "soa-parallel", "soa-simd in jobs across --threads",
                {.threaded = true,
                 .uses_packs = true,
                 .declaration = "particlebench::SoaParallel<Particle> particles(jobs);"}),
      [](auto& slot, const Sizing& sizing) { slot.emplace(*sizing.jobs); });
}

void add_part(Part<5> /*peers*/, auto& to) {
  add_container<ListOn<std::pmr::unsynchronized_pool_resource>::List>(
      to, outside("peer", "pmr-pool-list", "memory_resource",
                  "std::list on std::pmr::unsynchronized_pool_resource"));
  add_container<ListOn<BoostPool>::List>(
      to,
      outside("peer", "boost-pool-list", "boost/pool/pool.hpp", "std::list on Boost.Pool",
              {.most_alignment = alignof(std::max_align_t)}),
      with_node_size);
  const StrategyInfo foonathan = outside(
      "peer", "foonathan-pool-list", "foonathan/memory/memory_pool.hpp",
      "std::list on foonathan/memory's pool", {.most_alignment = alignof(std::max_align_t)});
#ifdef PARTICLEBENCH_HAS_FOONATHAN
  add_container<ListOn<FoonathanPool>::List>(to, foonathan, with_node_size);
#else
  add_missing(to, foonathan, foonathan_missing);
#endif
  const StrategyInfo colony =
      container("peer", "plf-colony", "plf::colony, the container behind std::hive");
#ifdef PARTICLEBENCH_HAS_COLONY
  add_container<PlfColony>(to, colony);
#else
  add_missing(to, colony, "plf::colony (libplf-colony-dev)");
#endif
  const StrategyInfo entt =
      container("peer", "entt", "EnTT's sparse-set storage",
                {.declaration = "particlebench::EnttStorage<Particle> particles;"});
#ifdef PARTICLEBENCH_HAS_ENTT
  add_container<EnttStorage>(to, entt);
#else
  add_missing(to, entt, "EnTT (conda-forge's entt)");
#endif
}

}  // namespace particlebench::bench::builtin
