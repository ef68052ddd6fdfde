#include "catalog/families.hpp"
#include "particlebench/containers/bitmap_pool.hpp"
#include "particlebench/containers/double_buffer.hpp"
#include "particlebench/containers/ring.hpp"
#include "particlebench/containers/slot_map.hpp"
#include "particlebench/containers/stable_vector.hpp"

namespace particlebench::bench {

void add_dense_containers(Catalog& catalog) {
  add_container<StableVector>(catalog,
                              {.name = "stable-vector",
                               .family = "dense",
                               .header = "particlebench/containers/stable_vector.hpp",
                               .summary = "std::vector, compacted in order during the update"});
  add_container<Ring>(catalog, {.name = "ring",
                                .family = "dense",
                                .header = "particlebench/containers/ring.hpp",
                                .summary = "Ring buffer that expires from its tail"});
  add_container<BitmapPool>(catalog, {.name = "bitmap-pool",
                                      .family = "dense",
                                      .header = "particlebench/containers/bitmap_pool.hpp",
                                      .summary = "Chunks of 64 with an occupancy bitmap"});
  add_container<SlotMap>(catalog, {.name = "slot-map",
                                   .family = "dense",
                                   .header = "particlebench/containers/slot_map.hpp",
                                   .summary = "Dense storage behind generation-checked handles"});
  add_container<DoubleBuffer>(
      catalog, {.name = "double-buffer",
                .family = "dense",
                .header = "particlebench/containers/double_buffer.hpp",
                .summary = "Survivors go to a back buffer, so other threads can read a frame"});
}

}  // namespace particlebench::bench
