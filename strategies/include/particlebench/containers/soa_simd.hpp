// A structure of arrays, updated by one fused SIMD pass. Newborns take the slots of the dead, and
// the last particle fills the holes that are left. See fields.hpp for using your own struct.
// Costs: a birth writes a cache line for each listed word, and for_each, on_death and a kernel with
// no pb::simd put each particle together again.
// Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include "particlebench/containers/soa_scalar.hpp"
#include "particlebench/detail/soa/simd_pass.hpp"

namespace particlebench {

template <class P>
using SoaSimd = detail::PagedSoa<P, detail::InSimd>;

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
