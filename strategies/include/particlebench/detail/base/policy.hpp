// How a kernel or draw may be run. Its type alone decides, as with std::execution's policies.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace particlebench {
namespace detail {

enum class Policy : std::uint8_t { plain, pure, simd };

template <class F>
inline constexpr Policy policy_of = Policy::plain;
template <class F>
  requires requires { F::policy == Policy::plain; }
inline constexpr Policy policy_of<F> = F::policy;

template <class... F>
concept MayRunInJobs = ((policy_of<F> != Policy::plain) && ...);

template <Policy Asked, class F>
struct WithPolicy : F {
  static constexpr Policy policy = std::max(Asked, policy_of<F>);
};

}  // namespace detail

// Your promise that a kernel or draw changes nothing but its particle or vertex, and Bounds, and
// reads no other particle. It may then run in jobs.
template <class F>
constexpr auto pure(F function) {
  return detail::WithPolicy<detail::Policy::pure, F>{std::move(function)};
}
template <class Result, class... Parameters>
constexpr auto pure(Result (*function)(Parameters...)) {
  return pure([function](Parameters... arguments) { return function(arguments...); });
}

// The same promise, and that no overload or trait treats a pack differently. The SIMD containers
// then call it with packs, or do not compile. If it throws, the program ends.
template <class F>
constexpr auto simd(F function) {
  static_assert(std::is_class_v<F>, "pb::simd needs a lambda that takes any type: [](auto& p)");
  return detail::WithPolicy<detail::Policy::simd, F>{std::move(function)};
}

}  // namespace particlebench
