// The containers that depend on the instruction set.
#include "containers/adapter.hpp"
#include "containers/one_emitter.hpp"
#include "particlebench/containers/bitmap_pool_simd.hpp"
#include "particlebench/containers/slot_map_simd.hpp"
#include "particlebench/containers/soa_ordered.hpp"
#include "particlebench/containers/soa_pool.hpp"
#include "particlebench/containers/soa_simd.hpp"
#include "particlebench/containers/vector_simd.hpp"
#ifdef PARTICLEBENCH_HAS_TBB
#include <oneapi/tbb/global_control.h>

#include "particlebench/containers/soa_parallel.hpp"
#endif

namespace particlebench::test {
namespace {

#ifdef PARTICLEBENCH_HAS_TBB
// Populations in the tests cross this in both directions.
constexpr std::size_t parallel_from = 40;
// Three real threads, even on fewer cores.
const tbb::global_control thread_limit(tbb::global_control::max_allowed_parallelism, 3);
#endif

const Registration registration{
    FULL_SUBJECT("SoaSimd", SoaSimd<P>, ()),
    FULL_SUBJECT("SoaPool", SoaPool<P>, ()),
    FULL_SUBJECT("SoaOrdered", SoaOrdered<P>, ()),
    FULL_SUBJECT("VectorSimd", VectorSimd<P>, ()),
    SUBJECT("SlotMapSimd", SlotMapSimd<P>, ()),
    SUBJECT("BitmapPoolSimd", BitmapPoolSimd<P>, ()),
    SUBJECT("SoaEmitters", OneEmitter<P>, ()),
#ifdef PARTICLEBENCH_HAS_TBB
    SUBJECT("SoaParallel1", SoaParallel<P>, (std::size_t{1}, parallel_from)),
    SUBJECT("SoaParallel2", SoaParallel<P>, (std::size_t{2}, parallel_from)),
    SUBJECT("SoaParallel3", SoaParallel<P>, (std::size_t{3}, parallel_from)),
#endif
};

}  // namespace

const char* compiled_simd_target() { return simd_target_name(); }
const char* intended_simd_target() { return INTENDED_SIMD_TARGET; }

}  // namespace particlebench::test
