#include "catalog/families.hpp"
#include "particlebench/containers/soa_ordered.hpp"
#include "particlebench/containers/soa_scalar.hpp"
#include "particlebench/containers/soa_simd.hpp"

namespace particlebench::bench {

const char* simd_target() { return simd_target_name(); }

void add_soa_containers(Catalog& catalog) {
  add_container<SoaScalar>(catalog, {.name = "soa-scalar",
                                     .family = "soa",
                                     .header = "particlebench/containers/soa_scalar.hpp",
                                     .summary = "Structure of arrays in plain C++"});
  add_container<SoaSimd>(catalog, {.name = "soa-simd",
                                   .family = "soa",
                                   .header = "particlebench/containers/soa_simd.hpp",
                                   .summary = "Structure of arrays, one fused SIMD pass"});
  add_container<SoaOrdered>(catalog, {.name = "soa-ordered",
                                      .family = "soa",
                                      .header = "particlebench/containers/soa_ordered.hpp",
                                      .summary = "SIMD structure of arrays in spawn order"});
}

}  // namespace particlebench::bench
