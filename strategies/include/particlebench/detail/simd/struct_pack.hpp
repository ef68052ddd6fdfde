// A pack of structs is a struct of packs, with the listed names. In memory it is one register for
// each word, in the order of word_offsets.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/simd/pack_math.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <class S>
struct StructPack;

template <class T>
struct Widened : std::type_identity<std::conditional_t<Word<T>, Pack<T>, StructPack<T>>> {};
template <class T, std::size_t N>
struct Widened<T[N]> : std::type_identity<typename Widened<std::remove_cv_t<T>>::type[N]> {};
template <class T, std::size_t N>
struct Widened<std::array<T, N>>
    : std::type_identity<std::array<typename Widened<std::remove_cv_t<T>>::type, N>> {};

struct InPacks {
  template <class T>
  using Of = typename Widened<std::remove_cv_t<T>>::type;
};

template <class S>
using ListedFields = typename ParticlebenchFields<S>::template Members<InPacks>;

inline constexpr std::size_t register_bytes = pack_lanes * word_bytes;

PARTICLEBENCH_INLINE const std::byte* bytes_of(const auto& object) {
  return reinterpret_cast<const std::byte*>(&object);
}

// One lane of a pack of structs, for a kernel's lone counterpart. The copies are spelled out, since
// a debug build would spend more on a loop than on them.
template <class S, class Words = WordsOf<S>>
struct StructLane;

template <class S, std::size_t... Index>
struct StructLane<S, std::index_sequence<Index...>> {
  PARTICLEBENCH_INLINE StructLane(const StructPack<S>& pack, std::size_t lane) {
    const std::byte* const from = reinterpret_cast<const std::byte*>(&pack) + lane * word_bytes;
    PARTICLEBENCH_EXPAND(std::memcpy(reinterpret_cast<std::byte*>(this) + word_offset<S, Index>,
                                     from + Index * register_bytes, word_bytes));
  }

  // The pack that holds make(0), make(1) and so on. The compiler turns the loop back into SIMD.
  PARTICLEBENCH_INLINE static StructPack<S> gather(auto& make) {
    float words[sizeof...(Index)][pack_lanes];
    PARTICLEBENCH_KEEP_LOOP
    for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
      const S lone = make(lane);
      PARTICLEBENCH_EXPAND(std::memcpy(
          &words[Index][lane], reinterpret_cast<const std::byte*>(&lone) + word_offset<S, Index>,
          word_bytes));
    }
    StructPack<S> pack;
    PARTICLEBENCH_EXPAND(PARTICLEBENCH_COPY_REGISTER(
        reinterpret_cast<std::byte*>(&pack) + Index * register_bytes, words[Index]));
    return pack;
  }

  PARTICLEBENCH_INLINE static void spread(const S& lone, StructPack<S>& pack) {
    float word;
    Floats lanes;
    PARTICLEBENCH_EXPAND(
        (std::memcpy(&word, reinterpret_cast<const std::byte*>(&lone) + word_offset<S, Index>,
                     word_bytes),
         lanes = splat(word),
         PARTICLEBENCH_COPY_REGISTER(reinterpret_cast<std::byte*>(&pack) + Index * register_bytes,
                                     &lanes)));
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
    return PackOf<T>(make_lanes<T>(make));
  } else {
    return StructLane<T>::gather(make);
  }
}

template <std::size_t Words>
struct UnlistedWords {
  Pack<float> unlisted_words[Words];
};
template <>
struct UnlistedWords<0> {
  // Structured bindings would follow the list's order, not the struct's. This rules them out.
  PARTICLEBENCH_NO_UNIQUE_ADDRESS struct {
  } use_field_names;
};

template <class S, class... Parts>
concept Braceable = requires(Parts... parts) { S{parts...}; };

// The 0 in {p.x, 0, p.z} is no longer a constant here, and braces would refuse to make it a float.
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
using AsLiteral = std::conditional_t<std::is_arithmetic_v<A>, Literal<A>, Lone<A>>;

// Gives a new pack the values that a new struct would have.
template <class S>
struct DefaultValues {};
template <std::default_initializable S>
  requires(!std::is_trivially_default_constructible_v<S>)
struct DefaultValues<S> {
  PARTICLEBENCH_INLINE DefaultValues() {
    StructLane<S>::spread(S{}, static_cast<StructPack<S>&>(*this));
  }
};

template <class S>
struct StructPack : ListedFields<S>, UnlistedWords<row_bytes<S> / word_bytes>, DefaultValues<S> {
  using Lone = S;

  StructPack() = default;

  PARTICLEBENCH_INLINE StructPack(const S& lone) { StructLane<S>::spread(lone, *this); }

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
#define PARTICLEBENCH_STRUCT_OPERATOR_(op, name, KindA, InA, KindB, InB)        \
  template <KindA A, KindB B>                                                   \
    requires StructOperands<A, B> &&                                            \
             requires(Lone<A> a, Lone<B> b) { OperatorsOf<A, B>::name(a, b); }  \
  PARTICLEBENCH_INLINE auto operator op(InA a, InB b) {                         \
    return make_pack([&](std::size_t i) PARTICLEBENCH_INLINE_LAMBDA {           \
      return OperatorsOf<A, B>::name(Lane<A>(a, i).value, Lane<B>(b, i).value); \
    });                                                                         \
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
  if constexpr (AnyPack<B> && (Word<Lone<B>> || std::same_as<Lone<B>, S>)) {
    PARTICLEBENCH_UNROLL
    for (std::size_t word = 0; word < word_offsets<S>.size; ++word) {
      if (bytes_of(b) == bytes_of(a) + word * register_bytes)
        within = Word<Lone<B>> ? word_offsets<S>.at[word] : 0;
    }
  }
  return a = make_pack([&](std::size_t i) PARTICLEBENCH_INLINE_LAMBDA {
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
  const Conditions chosen = lanes_as<bool>(condition);
  const StructPack<Lone<A>> first = yes;
  StructPack<Lone<A>> result = no;
  PARTICLEBENCH_UNROLL
  for (std::size_t word = 0; word < word_offsets<Lone<A>>.size; ++word) {
    Floats a;
    Floats b;
    PARTICLEBENCH_COPY_REGISTER(&a, bytes_of(first) + word * register_bytes);
    PARTICLEBENCH_COPY_REGISTER(&b, bytes_of(result) + word * register_bytes);
    const Floats blended = PARTICLEBENCH_BLEND(chosen, a, b);
    PARTICLEBENCH_COPY_REGISTER(reinterpret_cast<std::byte*>(&result) + word * register_bytes,
                                &blended);
  }
  return result;
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
