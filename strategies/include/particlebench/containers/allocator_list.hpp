// A std::list of particles on a byte allocator of its own: the same list for every allocator, so
// that only the allocator differs.
// Keeps: order and addresses.
#pragma once

#include <cstddef>
#include <utility>

#include "particlebench/allocators/standard_allocator.hpp"
#include "particlebench/concepts.hpp"
#include "particlebench/containers/list_of_objects.hpp"

namespace particlebench {

// The shape of a std::list node, for sizing a pool.
template <class T>
struct ListNodeLayout {
  void* previous;
  void* next;
  T value;
};

template <class P, ByteAllocator A>
class AllocatorList {
  using List = ListOfObjects<P, StandardAllocator<P, A>>;

 public:
  using value_type = P;
  static constexpr Traits traits = List::traits;

  // The arguments go to the allocator's constructor.
  template <class... Arguments>
  explicit AllocatorList(const Arguments&... arguments) : allocator_(arguments...) {}
  AllocatorList(const AllocatorList&) = delete;
  AllocatorList& operator=(const AllocatorList&) = delete;

  bool spawn(const P& particle) { return list_.spawn(particle); }
  void update(auto kernel) { list_.update(kernel); }
  std::size_t size() const { return list_.size(); }
  void for_each(auto visit) const { list_.for_each(visit); }

  const A& allocator() const { return allocator_; }

 private:
  A allocator_;
  List list_{StandardAllocator<P, A>(allocator_)};
};

}  // namespace particlebench
