// A pack of structs is a struct of packs, with the listed names.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

#include "particlebench/detail/lanes/leaf_lanes.hpp"
#include "particlebench/detail/lanes/pack_math.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <class S>
struct StructPack;

template <class T>
struct Widened
    : std::type_identity<
          std::conditional_t<FitsLane<LaneType<T>>, PackOf<LaneType<T>>, StructPack<T>>> {};
template <class T, std::size_t N>
struct Widened<T[N]> : std::type_identity<typename Widened<std::remove_cv_t<T>>::type[N]> {};
template <class T, std::size_t N>
struct Widened<std::array<T, N>>
    : std::type_identity<std::array<typename Widened<std::remove_cv_t<T>>::type, N>> {};

template <class S>
inline constexpr std::size_t unlisted_pieces = [] {
  std::size_t count = 0;
  each_unlisted_piece<S>([&](std::size_t /*offset*/, std::size_t /*bytes*/) { ++count; });
  return count;
}();

PARTICLEBENCH_ALLOW_OFFSETOF
struct InPacks {
  static constexpr std::size_t lanes = pack_lanes;
  template <class T>
  using Of = typename Widened<std::remove_cv_t<T>>::type;

  template <class S>
  static constexpr std::size_t unlisted_at(std::size_t /*offset*/, std::size_t index) {
    if constexpr (unlisted_pieces<S> == 0)
      return 0;
    else
      return PARTICLEBENCH_OFFSETOF(StructPack<S>, unlisted_words) + index * sizeof(Pack<float>);
  }
};
PARTICLEBENCH_RESTORE_WARNINGS

template <class S>
using StructLeaves = EachLeaf<leaves<S, InPacks>>;

// One lane of a pack of structs, for a kernel's lone counterpart.
template <class S>
struct StructLane {
  PARTICLEBENCH_INLINE StructLane(const StructPack<S>& pack, std::size_t lane) {
    StructLeaves<S>::read_lane(&pack, lane, this);
  }

  union {
    S value;
  };
};

// The same for a pack of numbers, and for what is the same in all lanes.
template <class T>
struct NumberLane {
  PARTICLEBENCH_INLINE NumberLane(const T& pack, std::size_t lane) : value(lane_of(pack, lane)) {}
  Lone<T> value;
};

template <class T>
struct AnyLane {
  PARTICLEBENCH_INLINE AnyLane(const T& same, std::size_t /*lane*/) : value(same) {}
  const T& value;
};

template <class T>
using Lane = std::conditional_t<!AnyPack<T>, AnyLane<T>,
                                std::conditional_t<Numeric<T>, NumberLane<T>, StructLane<Lone<T>>>>;

PARTICLEBENCH_INLINE auto make_pack(auto make) {
  using T = std::remove_cvref_t<decltype(make(0))>;
  if constexpr (std::is_arithmetic_v<T>) {
    return PackOf<LaneType<T>>(make_lanes<LaneType<T>>(make));
  } else {
    StructPack<T> pack;
    StructLeaves<T>::gather(make, &pack);
    return pack;
  }
}

// The same for a struct's own operator. With integers it may trap, so it then sees only values that
// a lone particle would give it.
template <class A, class B>
PARTICLEBENCH_INLINE auto operate_on_lanes(auto operate) {
  if constexpr (is_made_of<Lone<A>, float>() && is_made_of<Lone<B>, float>()) {
    return make_pack(operate);
  } else {
    const std::uint64_t faithful = faithful_lanes();
    if (faithful == 0) return decltype(make_pack(operate)){};
    return make_pack([&](std::size_t i) PARTICLEBENCH_INLINE_LAMBDA {
      const bool stays = faithful == all_lanes || (faithful >> i & 1) != 0;
      return operate(stays ? i : static_cast<std::size_t>(std::countr_zero(faithful)));
    });
  }
}

template <std::size_t Words>
struct UnlistedWords {
  Pack<float> unlisted_words[Words];
};
template <>
struct UnlistedWords<0> {};

template <class S, class... Parts>
concept Braceable = requires(Parts... parts) { S{parts...}; };

// The 0 in {p.x, 0, p.z} is no longer a constant here, and braces would refuse to make it a float.
// Whether other narrowing is allowed is settled where the kernel is compiled for a lone particle.
template <class T>
struct Literal {
  template <class To>
    requires std::is_arithmetic_v<To>
  PARTICLEBENCH_INLINE operator To() const {
    return static_cast<To>(number);
  }
  T number;
};

template <class A>
using AsLiteral = std::conditional_t<std::is_arithmetic_v<Lone<A>>, Literal<Lone<A>>, Lone<A>>;

// Gives a new pack the values that a new struct would have.
template <class S>
struct DefaultValues {};
template <std::default_initializable S>
  requires(!std::is_trivially_default_constructible_v<S>)
struct DefaultValues<S> {
  PARTICLEBENCH_INLINE DefaultValues() {
    StructLeaves<S>::spread(bytes_of(S{}), static_cast<StructPack<S>*>(this));
  }
};

template <class S>
struct StructPack : ParticlebenchFields<S>::template Members<InPacks>,
                    UnlistedWords<unlisted_pieces<S>>,
                    DefaultValues<S> {
  using Lone = S;

  StructPack() = default;

  PARTICLEBENCH_INLINE StructPack(const S& lone) { StructLeaves<S>::spread(bytes_of(lone), this); }

  // {a, b, c} means what it means to the struct.
  template <class... A>
    requires(sizeof...(A) > 1 && (AnyPack<A> || ...) &&
             (Braceable<S, detail::Lone<A>...> || Braceable<S, AsLiteral<A>...>))
  PARTICLEBENCH_INLINE StructPack(A... parts)
      : StructPack(make_pack([&](std::size_t i) PARTICLEBENCH_INLINE_LAMBDA {
          if constexpr (Braceable<S, detail::Lone<A>...>) {
            return S{Lane<A>(parts, i).value...};
          } else {
            return S{AsLiteral<A>{Lane<A>(parts, i).value}...};
          }
        })) {}

  // For braces with no pack in them. As a template, it yields where both could take the braces.
  template <std::same_as<S> Same = S>
  PARTICLEBENCH_INLINE StructPack& operator=(const Same& lone) {
    return *this = StructPack(lone);
  }
};

template <class A, class B>
concept StructOperands = Listed<Lone<A>> || Listed<Lone<B>>;

template <class A, class B>
using OperatorsOf = ParticlebenchFields<std::conditional_t<Listed<Lone<A>>, Lone<A>, Lone<B>>>;

// Each lane goes through the struct's own operator, which may be no componentwise one.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators
#define PARTICLEBENCH_STRUCT_OPERATOR_(op, name, KindA, InA, KindB, InB)           \
  template <KindA A, KindB B>                                                      \
    requires StructOperands<A, B> &&                                               \
             requires(Lone<A> a, Lone<B> b) { OperatorsOf<A, B>::name(a, b); }     \
  PARTICLEBENCH_INLINE auto operator op(InA a, InB b) {                            \
    return operate_on_lanes<A, B>([&](std::size_t i) PARTICLEBENCH_INLINE_LAMBDA { \
      return OperatorsOf<A, B>::name(Lane<A>(a, i).value, Lane<B>(b, i).value);    \
    });                                                                            \
  }

#define PARTICLEBENCH_STRUCT_COMPOUND_(op, name, KindB, InB)                           \
  template <class S, KindB B = S>                                                      \
    requires requires(S a, Lone<B> b) { ParticlebenchFields<S>::name(a, b); }          \
  PARTICLEBENCH_INLINE StructPack<S>& operator op(StructPack<S>& a, InB b) {           \
    return update_lanes(a, b, [](S& x, const Lone<B>& y) PARTICLEBENCH_INLINE_LAMBDA { \
      ParticlebenchFields<S>::name(x, y);                                              \
    });                                                                                \
  }

#define PARTICLEBENCH_STRUCT_OPERATORS_(unused, op, name)                    \
  PARTICLEBENCH_EACH_SIGNATURE_(PARTICLEBENCH_STRUCT_OPERATOR_, op, name)    \
  PARTICLEBENCH_STRUCT_COMPOUND_(op## =, name##_in_place, AnyPack, const B&) \
  PARTICLEBENCH_STRUCT_COMPOUND_(op## =, name##_in_place, NoPack, B)

// If `b` is part of `a`, as in `v *= v.x`, the operator sees the same aliasing in each lane.
template <class S, class B>
PARTICLEBENCH_INLINE StructPack<S>& update_lanes(StructPack<S>& a, const B& b, auto update) {
  std::size_t within = sizeof(S);
  if constexpr (AnyPack<B> && is_made_of<Lone<B>>()) {
    constexpr Leaf first = leaves<Lone<B>, InPacks>.at[0];
    PARTICLEBENCH_UNROLL
    for (const Leaf& leaf : leaves<S, InPacks>.at) {
      const bool fits = leaf.offset + sizeof(Lone<B>) <= sizeof(S) + first.offset;
      if (fits && bytes_of(b) + first.in_pack == bytes_of(a) + leaf.in_pack)
        within = leaf.offset - first.offset;
    }
  }
  return a = operate_on_lanes<S, B>([&](std::size_t i) PARTICLEBENCH_INLINE_LAMBDA {
           S lone = StructLane<S>(a, i).value;
           if (within == sizeof(S)) {
             update(lone, Lane<B>(b, i).value);
           } else {
             update(lone, *reinterpret_cast<const Lone<B>*>(bytes_of(lone) + within));
           }
           return lone;
         });
}

PARTICLEBENCH_VECTOR_OPERATORS_(PARTICLEBENCH_STRUCT_OPERATORS_, _)
// NOLINTEND(bugprone-macro-parentheses)

template <class S>
  requires requires(S a) { ParticlebenchFields<S>::negate(a); }
PARTICLEBENCH_INLINE auto operator-(const StructPack<S>& a) {
  return make_pack([&](std::size_t i) PARTICLEBENCH_INLINE_LAMBDA {
    return ParticlebenchFields<S>::negate(StructLane<S>(a, i).value);
  });
}

template <Numeric C, class A, class B>
  requires Listed<Lone<A>> && std::same_as<Lone<A>, Lone<B>>
PARTICLEBENCH_INLINE auto select_lanes(const C& condition, const A& yes, const B& no) {
  StructPack<Lone<A>> first = yes;
  StructPack<Lone<A>> result = no;
  StructLeaves<Lone<A>>::blend_into(&result, lanes_as<bool>(condition), &first);
  return result;
}

}  // namespace PARTICLEBENCH_TARGET

template <class S>
struct WidthOf<StructPack<S>> : std::type_identity<InPacks> {};

}  // namespace particlebench::detail

template <class S>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): they are our own types
class std::numeric_limits<particlebench::detail::StructPack<S>> : public std::numeric_limits<S> {};

// Structured bindings would follow the list's order, not the struct's. This rules them out.
template <class S>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): they are our own types
struct std::tuple_size<particlebench::detail::StructPack<S>>
    : std::integral_constant<std::size_t, 0> {};
