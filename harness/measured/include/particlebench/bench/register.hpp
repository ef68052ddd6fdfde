// Adds your own container or allocator to particlebench, with one line at namespace scope:
//
//   PARTICLEBENCH_CONTAINER(MyContainer, "my-container", "What it does");
//   PARTICLEBENCH_ALLOCATOR(MyAllocator, "my-allocator", "What it does");
#pragma once

#include <concepts>
#include <type_traits>

#include "particlebench/bench/cases.hpp"

// The build writes this. It lists those of our containers that the user's models are to run in, and
// those of our models that the user's containers are to run.
#if __has_include("particlebench_asked.hpp")
#include "particlebench_asked.hpp"
#endif
#ifndef PARTICLEBENCH_ASKED_CONTAINERS
#define PARTICLEBENCH_ASKED_CONTAINERS
#endif
#ifndef PARTICLEBENCH_ASKED_MODELS
#define PARTICLEBENCH_ASKED_MODELS
#endif

namespace particlebench::bench {

// One assertion for each requirement, so that the error names what is missing.
template <class C>
constexpr bool check_container() {
  constexpr bool has_value_type = requires { typename C::value_type; };
  static_assert(has_value_type, "a container needs: using value_type = P;");
  constexpr bool constructible =
      std::is_default_constructible_v<C> || std::is_constructible_v<C, std::size_t>;
  static_assert(constructible, "a container needs a constructor that takes nothing, or a capacity");
  constexpr bool names_traits = requires {
    { C::traits } -> std::convertible_to<Traits>;
  };
  static_assert(names_traits,
                "a container needs: static constexpr particlebench::Traits traits{};");
  constexpr bool has_update = requires(C& c) { c.update(detail::AnyKernel{}); };
  static_assert(has_update, "a container needs: void update(auto kernel)");
  constexpr bool has_size = requires(const C& c) {
    { c.size() } -> std::convertible_to<std::size_t>;
  };
  static_assert(has_size, "a container needs: std::size_t size() const");
  constexpr bool has_for_each = requires(const C& c) { c.for_each(detail::AnyVisitor{}); };
  static_assert(has_for_each, "a container needs: void for_each(auto visit) const");
  constexpr bool has_spawn = requires(C& c, const typename C::value_type& p) {
    { c.spawn(p) } -> std::same_as<bool>;
  };
  static_assert(has_spawn || !has_value_type, "a container needs: bool spawn(const P& particle)");
  return Container<C> && constructible;
}

template <class A>
constexpr bool check_allocator() {
  constexpr bool constructible = std::is_default_constructible_v<A>;
  static_assert(constructible, "an allocator needs a constructor that takes nothing");
  constexpr bool has_allocate = requires(A& a, std::size_t n) {
    { a.allocate(n, n) } -> std::same_as<void*>;
  };
  static_assert(has_allocate,
                "an allocator needs: void* allocate(std::size_t bytes, std::size_t alignment)");
  constexpr bool has_deallocate =
      requires(A& a, void* block, std::size_t n) { a.deallocate(block, n, n); };
  static_assert(
      has_deallocate,
      "an allocator needs: void deallocate(void* block, std::size_t bytes, std::size_t alignment)");
  return ByteAllocator<A> && constructible;
}

struct UserContainer {
  template <class C>
  static void construct(std::optional<C>& slot, const Sizing& sizing) {
    if constexpr (std::is_default_constructible_v<C>) {
      slot.emplace();
    } else {
      slot.emplace(sizing.parameter_or(sizing.capacity));
    }
  }
};

template <detail::FieldName... Name>
struct Names {};

template <template <class...> class C, class Rules, class P = typename Rules::Particle>
MakeSimulation maker_for() {
  if constexpr (requires { requires std::is_same_v<typename C<P>::value_type, P>; }) {
    return new_simulation<C<P>, Rules, UserContainer>;
  } else {
    return nullptr;
  }
}

// A class template over the particle type runs with every particle that its constraints allow.
template <template <class...> class C>
bool register_container(UserStrategy strategy) {
  if constexpr (check_container<C<Particle>>()) {
    strategy.traits = C<Particle>::traits;
    strategy.takes_capacity = !std::is_default_constructible_v<C<Particle>>;
    register_user_container(strategy);
    [&]<detail::FieldName... Model>(Names<Model...>) {
      (register_case(Model.text, strategy.name, maker_for<C, typename RulesNamed<Model>::type>()),
       ...);
    }(Names<PARTICLEBENCH_ASKED_MODELS>{});
  }
  return true;
}

template <class C>
struct Always {
  template <class /*any particle*/>
  using Type = C;
};

// A plain class runs with its own particle type, and is skipped for the others.
template <class C>
bool register_container(const UserStrategy& strategy) {
  return register_container<Always<C>::template Type>(strategy);
}

template <class A>
struct ListOn {
  template <class P>
  using List = AllocatorList<P, A>;
};

// Hides a pool's size-less calls, since the harness does not know a user's block size.
template <class A>
struct SizedCallsOnly {
  void* allocate(std::size_t bytes, std::size_t alignment) {
    return inner.allocate(bytes, alignment);
  }
  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    inner.deallocate(block, bytes, alignment);
  }
  auto stats() const
    requires requires(const A& a) { a.stats(); }
  {
    return inner.stats();
  }
  A inner;
};

// The allocator joins `alloc`, and joins `run` as NAME-list. One that declares
// `static constexpr bool thread_safe = true` also runs on several threads.
template <class A>
bool register_allocator(UserStrategy strategy, const char* list_name) {
  if constexpr (check_allocator<A>()) {
    register_container<ListOn<A>::template List>({list_name, strategy.file, strategy.summary});
    strategy.thread_safe = requires { requires A::thread_safe; };
    register_user_allocator(strategy);
    register_case(strategy.name, [](const AllocatorSetup&) -> AllocatorDriver* {
      return new DriverFor<SizedCallsOnly<A>>();
    });
  }
  return true;
}

}  // namespace particlebench::bench

#define PARTICLEBENCH_CONTAINER(TYPE, NAME, SUMMARY) \
  PARTICLEBENCH_FLAG_(__LINE__) =                    \
      ::particlebench::bench::register_container<TYPE>({NAME, __FILE__, SUMMARY, {}})

#define PARTICLEBENCH_ALLOCATOR(TYPE, NAME, SUMMARY)                                \
  PARTICLEBENCH_FLAG_(__LINE__) = ::particlebench::bench::register_allocator<TYPE>( \
      {NAME, __FILE__, SUMMARY, {}}, NAME "-list")
