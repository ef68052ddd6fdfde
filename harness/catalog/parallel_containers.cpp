#include "catalog/families.hpp"

#ifdef PARTICLEBENCH_HAS_TBB
#include "particlebench/containers/soa_parallel.hpp"
#endif

namespace particlebench::bench {

void add_parallel_containers(Catalog& catalog) {
  StrategyInfo info{.name = "soa-parallel",
                    .family = "soa",
                    .header = "particlebench/containers/soa_parallel.hpp",
                    .summary = "soa-simd in shards across --threads",
                    .threaded = true};
#ifdef PARTICLEBENCH_HAS_TBB
  add_container<SoaParallel>(
      catalog, info, [](auto& slot, const Sizing& sizing) { slot.emplace(sizing.threads); });
#else
  info.missing_package = "libtbb-dev";
  catalog.containers.push_back({.info = info});
#endif
}

}  // namespace particlebench::bench
