// Chooses the SIMD registers. All that depends on the choice lives in a namespace named after it,
// so that files built for different CPUs never share such code. They can share a container. As with
// any template, the linker may keep the newer CPU's copy of other code that both use, so to choose
// at run time, put each in a shared library of its own.
#pragma once

#if defined(__GNUC__) &&                                                        \
    (defined(__SSE2__) || defined(__aarch64__) || defined(__wasm_simd128__)) && \
    !defined(HWY_COMPILE_ONLY_EMU128) && !defined(HWY_COMPILE_ONLY_SCALAR) &&   \
    !defined(PARTICLEBENCH_USE_HIGHWAY)
#include "particlebench/detail/lanes/registers_builtin.hpp"
#else
#include "particlebench/detail/lanes/registers_highway.hpp"
#endif

namespace particlebench {
inline namespace PARTICLEBENCH_TARGET {

// The instruction set that the SIMD containers were compiled for.
PARTICLEBENCH_INLINE const char* simd_target_name() { return detail::target_name(); }

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench
