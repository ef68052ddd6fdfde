// The containers that need neither Highway nor a byte allocator.
#include <algorithm>

#include "containers/adapter.hpp"
#include "particlebench/containers/bin_list.hpp"
#include "particlebench/containers/bin_list_uncached.hpp"
#include "particlebench/containers/bitmap_pool.hpp"
#include "particlebench/containers/double_buffer.hpp"
#include "particlebench/containers/dual_list.hpp"
#include "particlebench/containers/dual_list_splice.hpp"
#include "particlebench/containers/flat_array.hpp"
#include "particlebench/containers/free_list.hpp"
#include "particlebench/containers/free_list_doubly.hpp"
#include "particlebench/containers/list_of_objects.hpp"
#include "particlebench/containers/list_of_pointers.hpp"
#include "particlebench/containers/ring.hpp"
#include "particlebench/containers/slot_map.hpp"
#include "particlebench/containers/soa_plain.hpp"
#include "particlebench/containers/soa_scalar.hpp"
#include "particlebench/containers/stable_vector.hpp"
#include "particlebench/containers/static_array.hpp"
#include "particlebench/containers/swap_vector.hpp"
#include "particlebench/containers/vector_pool.hpp"
#include "particlebench/containers/vector_read_ahead.hpp"
#ifdef PARTICLEBENCH_HAS_COLONY
#include "particlebench/containers/plf_colony.hpp"
#endif
#ifdef PARTICLEBENCH_HAS_ENTT
#include "particlebench/containers/entt.hpp"
#endif

namespace particlebench::test {
namespace {

// Small, so that every test needs several baskets.
std::size_t basket_bins(std::size_t capacity) { return std::min<std::size_t>(capacity, 50); }

const Registration registration{
    SUBJECT("BinList", BinList<P>, (basket_bins(capacity))),
    SUBJECT("BinListUncached", BinListUncached<P>, (basket_bins(capacity))),
    SUBJECT("BitmapPool", BitmapPool<P>, ()),
    SUBJECT("DoubleBuffer", DoubleBuffer<P>, ()),
    SUBJECT("DualList", DualList<P>, ()),
    SUBJECT("DualListSplice", DualListSplice<P>, ()),
    SUBJECT("FlatArray", FlatArray<P>, (capacity)),
    SUBJECT("FreeList", FreeList<P>, ()),
    SUBJECT("FreeListDoubly", FreeListDoubly<P>, ()),
    SUBJECT("ListOfObjects", ListOfObjects<P>, ()),
    SUBJECT("ListOfPointers", ListOfPointers<P>, ()),
    SUBJECT("Ring", Ring<P>, ()),
    SUBJECT("SlotMap", SlotMap<P>, ()),
    SUBJECT("SoaPlain", SoaPlain<P>, ()),
    SUBJECT("SoaScalar", SoaScalar<P>, ()),
    SUBJECT("StableVector", StableVector<P>, ()),
    SUBJECT("StaticArray", StaticArray<P>, (capacity)),
    FULL_SUBJECT("SwapVector", SwapVector<P>, ()),
    SUBJECT("VectorPool", VectorPool<P>, ()),
    SUBJECT("VectorReadAhead", VectorReadAhead<P>, ()),
#ifdef PARTICLEBENCH_HAS_COLONY
    SUBJECT("PlfColony", PlfColony<P>, ()),
#endif
#ifdef PARTICLEBENCH_HAS_ENTT
    SUBJECT("EnttStorage", EnttStorage<P>, ()),
#endif
};

}  // namespace
}  // namespace particlebench::test
