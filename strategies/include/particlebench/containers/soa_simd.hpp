// A structure of arrays, updated by one fused SIMD pass. Newborns take the slots of the dead, and
// the last particle fills the holes that are left. Needs Highway's headers.
// Costs: a birth writes nine cache lines, and for_each puts each particle together again.
// Keeps: neither order nor addresses.
#pragma once

#include "particlebench/detail/simd_pass.hpp"
#include "particlebench/detail/unordered_soa.hpp"

namespace particlebench {

template <class P>
using SoaSimd = detail::UnorderedSoa<P, detail::SimdPass>;

}  // namespace particlebench
