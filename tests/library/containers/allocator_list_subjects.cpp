// AllocatorList on each game allocator.
#include "containers/adapter.hpp"
#include "particlebench/allocators/first_fit.hpp"
#include "particlebench/allocators/guard_pool.hpp"
#include "particlebench/allocators/object_pool.hpp"
#include "particlebench/allocators/size_class.hpp"
#include "particlebench/allocators/size_class_concurrent.hpp"
#include "particlebench/containers/allocator_list.hpp"

namespace particlebench::test {
namespace {

template <class P>
constexpr std::size_t node_bytes = sizeof(ListNodeLayout<P>);
constexpr std::size_t node_alignment = alignof(ListNodeLayout<Particle>);

template <class A>
struct On {
  template <class P>
  using List = AllocatorList<P, A>;
};

template <class P>
using ObjectPoolList = AllocatorList<P, ObjectPoolAllocator<node_bytes<P>, node_alignment>>;

// First-fit starts with an arena of `capacity` bytes, so that it has to double and to reuse.
const Registration registration{
    SUBJECT("FirstFitList", On<FirstFit>::List<P>, (capacity)),
    SUBJECT("FirstFitEraseList", On<FirstFitErase>::List<P>, (capacity)),
    SUBJECT("GuardPoolList", On<GuardPool>::List<P>, (node_bytes<P>, node_alignment)),
    SUBJECT("GuardPoolFifoList", On<GuardPoolFifo>::List<P>, (node_bytes<P>, node_alignment)),
    SUBJECT("ObjectPoolList", ObjectPoolList<P>, ()),
    SUBJECT("SizeClassList", On<SizeClassAllocator>::List<P>, ()),
    SUBJECT("TunedSizeClassList", On<TunedSizeClassAllocator>::List<P>, ()),
    SUBJECT("ConcurrentSizeClassList", On<ConcurrentSizeClassAllocator>::List<P>, ()),
};

}  // namespace
}  // namespace particlebench::test
