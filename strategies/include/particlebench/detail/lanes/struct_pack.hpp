// A pack of structs is a struct of packs, with the listed names.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "particlebench/detail/lanes/array_pack.hpp"
#include "particlebench/detail/lanes/pack_math.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <class S>
using StructLeaves = EachLeaf<leaves<S, InPacks>>;

// What is no pack is the same in every lane.
template <class A>
struct Lane {
  PARTICLEBENCH_INLINE Lane(A& same, std::size_t /*lane*/) : value(same) {}
  PARTICLEBENCH_INLINE void write(A& /*same*/, std::size_t /*lane*/) const {}
  A& value;
};

// A copy of what one particle has in a pack.
template <AnyPack A>
struct Lane<A> {
  PARTICLEBENCH_INLINE Lane(const A& pack, std::size_t lane) {
    if constexpr (Numeric<A>) {
      value = lane_of(pack, lane);
    } else {
      StructLeaves<Lone<A>>::read_lane(bytes_of(pack), lane, this);
    }
  }

  // By blending, since loading a register after storing one of its lanes stalls.
  PARTICLEBENCH_INLINE void write([[maybe_unused]] A& pack,
                                  [[maybe_unused]] std::size_t lane) const {
    if constexpr (!std::is_const_v<A>) {
      const Conditions taken = lanes_of_bits(std::uint64_t{1} << lane);
      if constexpr (Numeric<A>) {
        pack = select_lanes(Mask(taken), value, pack);
      } else {
        StructLeaves<Lone<A>>::blend_lone_into(bytes_of(pack), taken, bytes_of(value));
      }
    }
  }

  union {
    Lone<A> value;
  };
};

PARTICLEBENCH_INLINE auto make_pack(auto make) {
  using T = std::remove_cvref_t<decltype(make(0))>;
  if constexpr (Numeric<T>) {
    return PackOf<LaneType<T>>(make_lanes<LaneType<T>>(make));
  } else {
    StructPack<T> pack;
    StructLeaves<T>::gather(make, bytes_of(pack));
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
    const std::uint64_t faithful = all_lanes & ~RunningPack::skipped();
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

// The place in its list of the field that lies nth in its struct.
template <std::size_t... Offset>
constexpr std::size_t listed_at(std::size_t nth) {
  constexpr std::size_t offsets[]{Offset...};
  std::size_t place = 0;
  while ((std::size_t{Offset < offsets[place]} + ...) != nth) ++place;
  return place;
}

template <class S, class List = typename ParticlebenchFields<S>::List,
          class = std::make_index_sequence<List::size>>
struct Constructors;

template <class S, class... T, std::size_t... Offset, std::size_t... Nth>
struct Constructors<S, FieldList<S, FieldAt<T, Offset>...>, std::index_sequence<Nth...>> {
  template <std::size_t N>
  using Member = std::remove_cv_t<std::tuple_element_t<listed_at<Offset...>(N), std::tuple<T...>>>;

  // Whether the listed fields are an aggregate's first members. A member that hid in the padding
  // between them would be offered the wider one after it.
  static constexpr bool come_first = [] {
    constexpr std::size_t offsets[]{Offset...};
    std::size_t end = 0;
    const auto follows = [&](std::size_t offset, std::size_t bytes, std::size_t most_padding) {
      return offset - std::exchange(end, offset + bytes) <= most_padding;
    };
    return std::is_aggregate_v<S> &&
           (follows(offsets[listed_at<Offset...>(Nth)], sizeof(Member<Nth>),
                    Braceable<S, Member<Nth>...> ? std::min(alignof(Member<Nth>), word_bytes) - 1
                                                 : 0) &&
            ...);
  }();

  // A new pack has the values that a new struct would have.
  PARTICLEBENCH_INLINE Constructors() {
    if constexpr (std::default_initializable<S> && !std::is_trivially_default_constructible_v<S>)
      StructLeaves<S>::spread(bytes_of(S{}), static_cast<StructPack<S>*>(this));
  }
  PARTICLEBENCH_INLINE explicit Constructors(Unset /*tag*/) {}

  // Braces have no type to deduce, so {a, {b, c}} needs one that names the members' types.
  template <bool ComeFirst = come_first>
    requires ComeFirst
  PARTICLEBENCH_INLINE Constructors(const Braced<Member<Nth>>&... parts) {
    std::byte* const pack = bytes_of(static_cast<StructPack<S>&>(*this));
    if constexpr (unlisted_pieces<S>.size != 0) StructLeaves<S>::spread(bytes_of(S{}), pack);
    PARTICLEBENCH_EXPAND(PARTICLEBENCH_MEMCPY(
        pack + ParticlebenchFields<S>::template offset_in<StructPack<S>>(listed_at<Offset...>(Nth)),
        bytes_of(parts), sizeof parts));
  }
};

template <class S>
struct StructPack : ParticlebenchFields<S>::template Members<InPacks>,
                    UnlistedWords<unlisted_pieces<S>.size>,
                    Constructors<S> {
  using Lone = S;

  using Constructors<S>::Constructors;
  StructPack() = default;

  PARTICLEBENCH_INLINE StructPack(const S& lone) { StructLeaves<S>::spread(bytes_of(lone), this); }

  // {a, b, c} means what it means to the struct.
  template <class... A>
    requires(sizeof...(A) > 1 && !(FixedArray<detail::Lone<A>> || ...) &&
             (Braceable<S, detail::Lone<A>...> || Braceable<S, AsLiteral<A>...>))
  PARTICLEBENCH_INLINE StructPack(const A&... parts)
      : StructPack(make_pack([&](std::size_t i) PARTICLEBENCH_INLINE_LAMBDA {
          if constexpr (Braceable<S, detail::Lone<A>...>) {
            return S{Lane<const A>(parts, i).value...};
          } else {
            return S{AsLiteral<A>{Lane<const A>(parts, i).value}...};
          }
        })) {}

  // As a template, it yields where both could take the braces.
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
#define PARTICLEBENCH_STRUCT_OPERATOR_(op, name, KindA, InA, KindB, InB)                    \
  template <KindA A, KindB B>                                                               \
    requires StructOperands<A, B> &&                                                        \
             requires(Lone<A> a, Lone<B> b) { OperatorsOf<A, B>::name(a, b); }              \
  PARTICLEBENCH_INLINE auto operator op(InA a, InB b) {                                     \
    return operate_on_lanes<A, B>([&](std::size_t i) PARTICLEBENCH_INLINE_LAMBDA {          \
      return OperatorsOf<A, B>::name(Lane<const A>(a, i).value, Lane<const B>(b, i).value); \
    });                                                                                     \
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
           S lone = Lane<StructPack<S>>(a, i).value;
           if (within == sizeof(S)) {
             update(lone, Lane<const B>(b, i).value);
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
    return ParticlebenchFields<S>::negate(Lane<StructPack<S>>(a, i).value);
  });
}

template <Numeric C, class A, class B>
  requires Listed<Lone<A>> && std::same_as<Lone<A>, Lone<B>>
PARTICLEBENCH_INLINE auto select_lanes(const C& condition, const A& yes, const B& no) {
  StructPack<Lone<A>> first = yes;
  StructPack<Lone<A>> result = no;
  StructLeaves<Lone<A>>::blend_into(bytes_of(result), lanes_as<bool>(condition), bytes_of(first));
  return result;
}

// What a pb::simd kernel is given. If nothing but padding is left out, it can be assigned whole.
template <class P>
using ParticlePack =
    std::conditional_t<row_bytes<P> == 0, StructPack<P>, OnlyListedFieldsOf<P, InPacks>>;

template <class Pack>
inline constexpr auto pack_leaves = leaves<Lone<Pack>, InPacks>;
template <class P>
inline constexpr auto pack_leaves<OnlyListedFieldsOf<P, InPacks>> =
    listed_leaves<P, InPacks, OnlyListedFieldsOf<P, InPacks>>;

template <class P>
using ParticleLeaves = EachLeaf<pack_leaves<ParticlePack<P>>>;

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
