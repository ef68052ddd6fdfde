#include "catalog/families.hpp"
#include "particlebench/containers/flat_array.hpp"
#include "particlebench/containers/static_array.hpp"
#include "particlebench/containers/swap_vector.hpp"

namespace particlebench::bench {

void add_arrays(Catalog& catalog) {
  const auto with_capacity = [](auto& slot, const Sizing& sizing) {
    slot.emplace(sizing.parameter_or(sizing.capacity));
  };
  add_container<StaticArray>(
      catalog,
      {.name = "static-array",
       .family = "array",
       .header = "particlebench/containers/static_array.hpp",
       .summary = "Fixed slots, all visited; when full, replaces the closest to dying",
       .parameter = "capacity"},
      with_capacity);
  add_container<SwapVector>(catalog, {.name = "swap-vector",
                                      .family = "array",
                                      .header = "particlebench/containers/swap_vector.hpp",
                                      .summary = "std::vector; the last particle fills a hole"});
  add_container<FlatArray>(
      catalog,
      {.name = "flat-array",
       .family = "array",
       .header = "particlebench/containers/flat_array.hpp",
       .summary = "Fixed array; the last particle fills a hole; refuses when full",
       .parameter = "capacity"},
      with_capacity);
}

}  // namespace particlebench::bench
