// Every header that needs only the standard library, put to use, for compilers that we cannot run.
#include "particlebench/allocators/allocator_stats.hpp"
#include "particlebench/allocators/bin_allocator.hpp"
#include "particlebench/allocators/bin_pool.hpp"
#include "particlebench/allocators/first_fit.hpp"
#include "particlebench/allocators/frame_arena.hpp"
#include "particlebench/allocators/free_list_pool.hpp"
#include "particlebench/allocators/guard_pool.hpp"
#include "particlebench/allocators/memory_resource.hpp"
#include "particlebench/allocators/object_pool.hpp"
#include "particlebench/allocators/size_class.hpp"
#include "particlebench/allocators/size_class_concurrent.hpp"
#include "particlebench/allocators/size_class_table.hpp"
#include "particlebench/allocators/standard_allocator.hpp"
#include "particlebench/concepts.hpp"
#include "particlebench/containers/allocator_list.hpp"
#include "particlebench/containers/bin_list.hpp"
#include "particlebench/containers/bin_list_uncached.hpp"
#include "particlebench/containers/bitmap_pool.hpp"
#include "particlebench/containers/bitmap_pool_simd.hpp"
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
#include "particlebench/containers/slot_map_simd.hpp"
#include "particlebench/containers/soa_emitters.hpp"
#include "particlebench/containers/soa_ordered.hpp"
#include "particlebench/containers/soa_plain.hpp"
#include "particlebench/containers/soa_pool.hpp"
#include "particlebench/containers/soa_scalar.hpp"
#include "particlebench/containers/soa_simd.hpp"
#include "particlebench/containers/stable_vector.hpp"
#include "particlebench/containers/static_array.hpp"
#include "particlebench/containers/swap_vector.hpp"
#include "particlebench/containers/vector_pool.hpp"
#include "particlebench/containers/vector_simd.hpp"
#include "particlebench/in_place.hpp"
#include "particlebench/jobs.hpp"
#include "particlebench/math.hpp"
#include "particlebench/sort.hpp"

struct Particle {
  float x, age, lifespan;
};
PARTICLEBENCH_FIELDS(Particle, x, age, lifespan);

namespace {

using namespace particlebench;

constexpr auto grow_older = simd([](auto& p) { return (p.age += 0.5F) < p.lifespan; });

template <class C>
bool works(const auto&... arguments) {
  C container(arguments...);
  container.spawn({0, 0, 1});
  container.spawn(Particle{});
  container.update(grow_older);
  std::size_t seen = 0;
  container.for_each([&](const Particle& /*particle*/) { ++seen; });
  return seen == 1 && container.size() == 1;
}

template <template <class> class... C>
bool all_work() {
  return (works<C<Particle>>() && ...);
}

template <class... A>
bool all_lists_work(const auto&... arguments) {
  return (works<AllocatorList<Particle, A>>(arguments...) && ...);
}

bool emitters_work() {
  SoaEmitters<Particle, Bounds> emitters;
  const Instance only = emitters.create();
  for (const float x : {3.0F, 1.0F, 2.0F}) emitters.spawn(only, {x, 0, 1});
  Particle drawn[3]{};
  Particle sorted[3]{};
  emitters.update_and_draw(
      simd([](auto& p, Bounds& bounds) {
        bounds.add(p.x, 0, 0);
        return p.age < p.lifespan;
      }),
      simd([](const auto& p, auto& vertex) { vertex.x = particlebench::exp(p.x); }), drawn);
  Sorter{}.sort(drawn, [](const Particle& vertex) { return vertex.x; }, sorted);
  return emitters.emitter(only).high[0] == 3 && sorted[0].x < 3 &&
         update_in_place(keep_order, sorted, grow_older) == 0;
}

}  // namespace

int main() {
  constexpr std::size_t room = 64;
  const bool sound =
      emitters_work() && all_work<BitmapPoolSimd, SlotMapSimd, VectorSimd>() &&
      all_work<BinListUncached, BitmapPool, DoubleBuffer, DualListSplice, FreeList, FreeListDoubly,
               ListOfPointers, Ring, SlotMap, SoaOrdered, SoaPlain, SoaPool, SoaScalar, SoaSimd,
               StableVector, SwapVector, VectorPool>() &&
      works<BinList<Particle>>() && works<DualList<Particle>>() &&
      works<FlatArray<Particle>>(room) && works<StaticArray<Particle>>(room) &&
      all_lists_work<FirstFit, FirstFitErase, FrameArena, ObjectPoolAllocator<room>,
                     SizeClassAllocator, ConcurrentSizeClassAllocator>() &&
      all_lists_work<FreeListPool, GuardPool, GuardPoolFifo>(room);
  return sound ? 0 : 1;
}
