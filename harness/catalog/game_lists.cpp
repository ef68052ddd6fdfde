#include "catalog/families.hpp"
#include "catalog/with_node_size.hpp"
#include "particlebench/allocators/first_fit.hpp"
#include "particlebench/allocators/guard_pool.hpp"
#include "particlebench/allocators/object_pool.hpp"
#include "particlebench/allocators/size_class.hpp"
#include "particlebench/allocators/size_class_concurrent.hpp"
#include "particlebench/containers/allocator_list.hpp"

namespace particlebench::bench {
namespace {

template <class P>
using FirstFitList = AllocatorList<P, FirstFit>;
template <class P>
using FirstFitEraseList = AllocatorList<P, FirstFitErase>;
template <class P>
using GuardPoolList = AllocatorList<P, GuardPool>;
template <class P>
using GuardPoolFifoList = AllocatorList<P, GuardPoolFifo>;
template <class P>
using ObjectPoolList =
    AllocatorList<P, ObjectPoolAllocator<sizeof(ListNodeLayout<P>), alignof(ListNodeLayout<P>)>>;
template <class P>
using SizeClassList = AllocatorList<P, SizeClassAllocator>;
template <class P>
using ConcurrentSizeClassList = AllocatorList<P, ConcurrentSizeClassAllocator>;

// A game would have one arena, so many containers share out the default size.
struct WithArena {
  void operator()(auto& slot, const Sizing& sizing) const {
    slot.emplace(sizing.parameter_or(FirstFit::default_arena_bytes / sizing.containers));
  }
};

struct WithClassForNode {
  template <class C>
  void operator()(std::optional<C>& slot, const Sizing& /*sizing*/) const {
    constexpr std::size_t node_bytes = sizeof(ListNodeLayout<typename C::value_type>);
    slot.emplace(
        std::array<std::uint16_t, 1>{std::min(node_bytes, SizeClassTable::max_block_bytes)});
  }
};

}  // namespace

void add_game_lists(Catalog& catalog) {
  add_container<FirstFitList>(catalog,
                              {.name = "first-fit-list",
                               .family = "game",
                               .header = "particlebench/allocators/first_fit.hpp",
                               .summary = "std::list on first-fit",
                               .parameter = "arena bytes"},
                              WithArena{});
  add_container<FirstFitEraseList>(catalog,
                                   {.name = "first-fit-erase-list",
                                    .family = "game",
                                    .header = "particlebench/allocators/first_fit.hpp",
                                    .summary = "std::list on first-fit-erase",
                                    .parameter = "arena bytes"},
                                   WithArena{});
  add_container<GuardPoolList>(catalog,
                               {.name = "guard-pool-list",
                                .family = "game",
                                .header = "particlebench/allocators/guard_pool.hpp",
                                .summary = "std::list on guard-pool"},
                               WithNodeSize{});
  add_container<GuardPoolFifoList>(catalog,
                                   {.name = "guard-pool-fifo-list",
                                    .family = "game",
                                    .header = "particlebench/allocators/guard_pool.hpp",
                                    .summary = "std::list on guard-pool-fifo"},
                                   WithNodeSize{});
  add_container<ObjectPoolList>(catalog, {.name = "object-pool-list",
                                          .family = "game",
                                          .header = "particlebench/allocators/object_pool.hpp",
                                          .summary = "std::list on object-pool"});
  add_container<SizeClassList>(catalog, {.name = "size-class-list",
                                         .family = "game",
                                         .header = "particlebench/allocators/size_class.hpp",
                                         .summary = "std::list on size-class"});
  add_container<SizeClassList>(
      catalog,
      {.name = "size-class-tuned-list",
       .family = "game",
       .header = "particlebench/allocators/size_class.hpp",
       .summary = "std::list on size-class, with one class that fits the node"},
      WithClassForNode{});
  add_container<ConcurrentSizeClassList>(
      catalog, {.name = "size-class-concurrent-list",
                .family = "game",
                .header = "particlebench/allocators/size_class_concurrent.hpp",
                .summary = "std::list on size-class-concurrent"});
}

}  // namespace particlebench::bench
