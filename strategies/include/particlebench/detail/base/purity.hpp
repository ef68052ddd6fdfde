// Asks the optimiser whether a kernel or a draw has side effects.
//
// The kernel goes into a function, behind a flag that is never set, so every branch is analysed and
// none is run. What the optimiser then dares to do around a call of that function shows whether it
// knows that nothing is written. When in doubt, the answer is that something is.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "particlebench/detail/base/callbacks.hpp"
#include "particlebench/detail/base/shared_floats.hpp"

namespace particlebench {
namespace detail {

template <class F>
struct Pure : F {
  static constexpr bool is_promised_pure = true;
};

template <class F>
concept PromisedPure = requires { requires F::is_promised_pure; };

// Nothing ever sets these.
PARTICLEBENCH_USED inline bool rehearsing = false;
struct Stage {
  void* function;
  const void* particle;
  std::size_t cue;
};
PARTICLEBENCH_USED inline Stage stage{};
PARTICLEBENCH_USED inline int canary = 0;

// Word by word, so that the object can stay out of memory: Clang takes a memcpy that is left for a
// write to its source. Returns the sum of the first words.
template <std::size_t Bytes, std::size_t... Index>
PARTICLEBENCH_INLINE std::size_t copy_words(unsigned char* to, const void* object,
                                            std::index_sequence<Index...> /*each*/) {
  const auto* const from = static_cast<const unsigned char*>(object);
  constexpr std::size_t done = 4 * sizeof...(Index);
  std::size_t sum = 0;
  [[maybe_unused]] std::uint32_t word = 0;
  PARTICLEBENCH_EXPAND((std::memcpy(&word, from + 4 * Index, 4),
                        std::memcpy(to + 4 * Index, &word, 4), sum += word));
  std::memcpy(to + done, from + done, Bytes - done);
  return sum;
}

template <class T>
PARTICLEBENCH_INLINE std::size_t copy_words(unsigned char* to, const void* object) {
  return copy_words<sizeof(T)>(
      to, object, std::make_index_sequence<std::min<std::size_t>(sizeof(T) / 4, 64)>{});
}

// Clang gets this for a function that names its types. For a generic one, it would leave a dead
// copy, whose calls keep the helpers from being inlined.
PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE auto call_inlined(auto& function, auto&... arguments) {
  return function(arguments...);
}

template <class F>
PARTICLEBENCH_INLINE auto call_rehearsed(F& function, auto&... arguments) {
  if constexpr (NamesItsTypes<F>) {
    return call_inlined(function, arguments...);
  } else {
    return function(arguments...);
  }
}

// The result depends on what F gives, or the optimiser might drop a static variable of its. It is
// apart from rehearse since GCC 12's flatten otherwise stops at a function that is always inlined.
template <class P, class F, class... Vertex>
PARTICLEBENCH_FLATTEN_DEEPLY static inline std::size_t run_on_a_copy() {
  F& function = *static_cast<F*>(stage.function);
  alignas(P) unsigned char bytes[sizeof(P)];
  copy_words<P>(bytes, stage.particle);
  P& particle = *reinterpret_cast<P*>(bytes);
  if constexpr (sizeof...(Vertex) == 0) {
    const std::size_t lives = call_rehearsed(function, particle) ? 1 : 0;
    unsigned char unused[sizeof(P)];
    return lives + copy_words<P>(unused, bytes);
  } else {
    std::common_type_t<Vertex...> vertex{};
    call_rehearsed(function, std::as_const(particle), vertex);
    unsigned char unused[sizeof vertex];
    return copy_words<decltype(vertex)>(unused, &vertex);
  }
}

// Static, since Clang infers nothing about a function that the linker may replace.
template <class P, class F, class... Vertex>
PARTICLEBENCH_FLATTEN_DEEPLY PARTICLEBENCH_NOINLINE static std::size_t rehearse() {
  // With that mode, the optimiser sees that Bounds::add does nothing.
  const bool runs = rehearsing && AddingMode::now == Adding::not_at_all;
  return runs ? run_on_a_copy<P, F, Vertex...>() : stage.cue;
}

// GCC merges two calls only if they write nothing. Clang does not when they hold an assumption, as
// vector::size does. But it keeps a global in a register only over a call that writes no variable.
template <std::size_t (*Function)()>
PARTICLEBENCH_NOINLINE static bool writes_nothing() {
  const std::size_t cue = stage.cue;
  const std::size_t result = Function();
  const bool same = is_clang ? stage.cue == cue : Function() == result;
  [[maybe_unused]] const volatile std::size_t used = result;
  return PARTICLEBENCH_IS_KNOWN(same);
}

// If some future optimiser sees through those questions, it passes this too, and is not believed.
struct Canary {
  bool operator()(int& /*particle*/) const { return ++canary != 0; }
};

// Clang infers nothing about a generic helper that it does not inline, since the linker may replace
// it. On a particle of a type that only one rehearsal has, the helper is static, and is inlined.
namespace {  // NOLINT(misc-anonymous-namespace-in-header)
template <class F>
struct OnlyFor;
}  // namespace

template <class P, class Linkage>
struct Subclass : P {
  using P::operator=;
  using SubclassOf = P;
};

// Whether a kernel writes only its particle, or a draw only its Vertex, and Bounds.
template <class P, class F, class... Vertex>
static bool is_pure() {
  if constexpr (PromisedPure<F> || !optimiser_answers) {
    return PromisedPure<F>;
  } else {
    bool proved = writes_nothing<rehearse<P, F, Vertex...>>();
    if constexpr (is_clang && !NamesItsTypes<F> && !std::is_final_v<P> &&
                  std::is_invocable_v<const F&,
                                      std::conditional_t<sizeof...(Vertex) == 0, P&, const P&>,
                                      Vertex&...>) {
      // If a type with P's handicaps passes, what fails is code for just P. That one has two
      // callers, as P has, since a static function with one is always inlined.
      using StandIn = Subclass<P, void>;
      const bool stand_in_passes = writes_nothing<rehearse<StandIn, F, Vertex...>>() &&
                                   writes_nothing<rehearse<StandIn, const F, Vertex...>>();
      proved = proved || (!stand_in_passes &&
                          writes_nothing<rehearse<Subclass<P, OnlyFor<F>>, F, Vertex...>>());
    }
    return proved && !writes_nothing<rehearse<int, Canary>>();
  }
}

}  // namespace detail

// Your promise that a kernel or draw changes nothing but its particle or vertex, and Bounds, and
// does not throw. It stands in for the optimiser's proof, as std::execution::unseq does.
template <class F>
constexpr auto pure(F function) {
  return detail::Pure<F>{std::move(function)};
}
template <class Result, class... Parameters>
constexpr auto pure(Result (*function)(Parameters...)) {
  return pure([function](Parameters... arguments) { return function(arguments...); });
}

}  // namespace particlebench
