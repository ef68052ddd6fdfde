// The vocabulary: what a container and an allocator must offer.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <concepts>
#include <cstddef>

#include "particlebench/detail/base/traits.hpp"

namespace particlebench {

namespace detail {

struct AnyKernel {
  bool operator()(auto& /*particle*/) const { return true; }
};

struct AnyVisitor {
  void operator()(const auto& /*particle*/) const {}
};

}  // namespace detail

// update(kernel) applies the kernel once to each live particle, and the dead are gone when it
// returns. A kernel or visitor must not change the container.
// These four members are all that a container needs: ContainerBase makes the others from them.
template <class C>
concept Container = requires(C& container, const C& view, const typename C::value_type& particle) {
  { C::traits } -> std::convertible_to<Traits>;
  { container.spawn(particle) } -> std::same_as<bool>;
  container.update(detail::AnyKernel{});
  { view.size() } -> std::convertible_to<std::size_t>;
  view.for_each(detail::AnyVisitor{});
};

// find(handle) is null once the particle has died.
template <class C>
concept HandleContainer =
    Container<C> &&
    requires(C& container, const typename C::value_type& particle, typename C::Handle handle) {
      { container.insert(particle) } -> std::same_as<typename C::Handle>;
      { container.find(handle) } -> std::same_as<typename C::value_type*>;
    };

// One container for all instances of an effect.
template <class C>
concept PoolContainer =
    Container<C> && requires(C& pool, const typename C::value_type& particle, Instance instance) {
      { pool.create() } -> std::same_as<Instance>;
      { pool.spawn(instance, particle) } -> std::same_as<bool>;
      { pool.finished(instance) } -> std::same_as<bool>;
      pool.kill(instance);
    };

// allocate(bytes, alignment) returns null at the allocator's own limit, and lets an exception from
// upstream through. The alignment is a power of two. deallocate takes a block that is not null,
// with the same size and alignment again.
template <class A>
concept ByteAllocator = requires(A& allocator, void* block, std::size_t number) {
  { allocator.allocate(number, number) } -> std::same_as<void*>;
  allocator.deallocate(block, number, number);
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
