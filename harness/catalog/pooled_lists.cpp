#include "catalog/families.hpp"
#include "particlebench/containers/bin_list.hpp"
#include "particlebench/containers/bin_list_uncached.hpp"
#include "particlebench/containers/free_list.hpp"
#include "particlebench/containers/free_list_doubly.hpp"

namespace particlebench::bench {
namespace {

template <class P>
using CachedBinList = BinList<P>;

}  // namespace

void add_pooled_lists(Catalog& catalog) {
  const auto with_bins = [](auto& slot, const Sizing& sizing) {
    slot.emplace(sizing.parameter_or(default_bins_per_basket));
  };
  add_container<CachedBinList>(
      catalog,
      {.name = "bin-list",
       .family = "pool",
       .header = "particlebench/containers/bin_list.hpp",
       .summary = "std::list on the BinAllocator: baskets of 500, last free cached",
       .parameter = "bins"},
      with_bins);
  add_container<BinListUncached>(catalog,
                                 {.name = "bin-list-uncached",
                                  .family = "pool",
                                  .header = "particlebench/containers/bin_list_uncached.hpp",
                                  .summary = "The same with no cached bin",
                                  .parameter = "bins"},
                                 with_bins);
  add_container<FreeList>(catalog, {.name = "free-list",
                                    .family = "pool",
                                    .header = "particlebench/containers/free_list.hpp",
                                    .summary = "Growable pool with one link inside each node"});
  add_container<FreeListDoubly>(catalog,
                                {.name = "free-list-doubly",
                                 .family = "pool",
                                 .header = "particlebench/containers/free_list_doubly.hpp",
                                 .summary = "Growable pool with two links inside each node"});
}

}  // namespace particlebench::bench
