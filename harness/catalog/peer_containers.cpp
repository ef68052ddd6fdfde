#include "catalog/families.hpp"
#include "catalog/peer_allocators.hpp"
#include "catalog/with_node_size.hpp"

#ifdef PARTICLEBENCH_HAS_COLONY
#include "particlebench/containers/plf_colony.hpp"
#endif

namespace particlebench::bench {
namespace {

template <class P>
using PmrPoolList = AllocatorList<P, std::pmr::unsynchronized_pool_resource>;
template <class P>
using BoostPoolList = AllocatorList<P, BoostPool>;
#ifdef PARTICLEBENCH_HAS_FOONATHAN
template <class P>
using FoonathanPoolList = AllocatorList<P, FoonathanPool>;
#endif

}  // namespace

void add_peer_containers(Catalog& catalog) {
  add_container<PmrPoolList>(catalog,
                             {.name = "pmr-pool-list",
                              .family = "peer",
                              .header = "memory_resource",
                              .summary = "std::list on std::pmr::unsynchronized_pool_resource"});
  add_container<BoostPoolList>(catalog,
                               {.name = "boost-pool-list",
                                .family = "peer",
                                .header = "boost/pool/pool.hpp",
                                .summary = "std::list on Boost.Pool"},
                               WithNodeSize{});

  const StrategyInfo foonathan{.name = "foonathan-pool-list",
                               .family = "peer",
                               .header = "foonathan/memory/memory_pool.hpp",
                               .summary = "std::list on foonathan/memory's pool",
                               .missing_package = foonathan_missing};
#ifdef PARTICLEBENCH_HAS_FOONATHAN
  add_container<FoonathanPoolList>(catalog, foonathan, WithNodeSize{});
#else
  catalog.containers.push_back({.info = foonathan});
#endif

  StrategyInfo colony{.name = "plf-colony",
                      .family = "peer",
                      .header = "particlebench/containers/plf_colony.hpp",
                      .summary = "plf::colony, the container behind std::hive"};
#ifdef PARTICLEBENCH_HAS_COLONY
  add_container<PlfColony>(catalog, colony);
#else
  colony.missing_package = "libplf-colony-dev";
  catalog.containers.push_back({.info = colony});
#endif
}

}  // namespace particlebench::bench
