// What a field list says about a struct: the numbers in it, and where the compiler put each.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/fields/refusals.hpp"

// PARTICLEBENCH_FIELDS specialises this. It is global, so that the names in the macro's arguments
// mean what they mean to the game.
template <class T>
struct ParticlebenchFields {};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define PARTICLEBENCH_VECTOR_OPERATORS_(M, x) \
  M(x, +, add) M(x, -, subtract) M(x, *, multiply) M(x, /, divide)

namespace particlebench::detail {

inline constexpr std::size_t word_bytes = 4;

template <class T>
concept Word =
    std::same_as<T, float> || std::same_as<T, std::int32_t> || std::same_as<T, std::uint32_t>;

// long, wchar_t and the like act as the standard 32-bit integer where they are as wide.
template <class T>
using LaneType =
    std::conditional_t<std::integral<T> && sizeof(T) == word_bytes,
                       std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>, T>;

// The integer that an enum is stored as.
template <class T>
struct NumberOf : std::type_identity<T> {};
template <class T>
  requires std::is_enum_v<T>
struct NumberOf<T> : std::conditional<std::same_as<std::underlying_type_t<T>, bool>, std::uint8_t,
                                      LaneType<std::underlying_type_t<T>>> {};
template <class T>
using Number = typename NumberOf<T>::type;

// What one lane of a register can hold. A bool, or an integer of 8 or 16 bits, is widened.
template <class T>
concept FitsLane = Word<Number<T>> || (std::integral<Number<T>> && sizeof(T) < word_bytes);

template <class T>
concept HasFieldList = requires { typename ParticlebenchFields<T>::List; };

template <class T>
struct ElementOf {};
template <class T, std::size_t N>
struct ElementOf<T[N]> : std::remove_cv<T> {};
template <class T, std::size_t N>
  requires(N > 0 && sizeof(std::array<T, N>) == sizeof(T[N]))
struct ElementOf<std::array<T, N>> : std::remove_cv<T> {};

template <class T>
concept FixedArray = requires { typename ElementOf<T>::type; };

// Whether a field holds nothing but numbers that fit a lane, or nothing but `Only`, apart from its
// structs' unlisted members.
template <class Field, class Only = void>
constexpr bool is_made_of() {
  using T = std::remove_cv_t<Field>;
  if constexpr (FixedArray<T>) {
    return is_made_of<typename ElementOf<T>::type, Only>();
  } else if constexpr (HasFieldList<T>) {
    return ParticlebenchFields<T>::List::template all_made_of<Only>;
  } else {
    return std::is_void_v<Only> ? FitsLane<LaneType<T>> : std::same_as<T, Only>;
  }
}

template <class T>
concept Listed = HasFieldList<T> && is_made_of<T>();

template <std::size_t Length>
struct FieldName {
  constexpr FieldName(const char (&name)[Length]) { std::copy_n(name, Length, text); }
  char text[Length]{};
};

// A private member type cannot be named outside its class, except in an explicit instantiation. So
// the field list instantiates TypeSpelt, which defines the function that leads back to the type.
PARTICLEBENCH_ALLOW_PLAIN_FRIEND
template <FieldName Spelling>
struct Spelt {
  friend constexpr auto type_spelt(Spelt /*spelling*/);
};
PARTICLEBENCH_RESTORE_WARNINGS

template <FieldName Spelling, class T>
struct TypeSpelt {
  friend constexpr auto type_spelt(Spelt<Spelling> /*spelling*/) { return std::type_identity<T>{}; }
};

template <FieldName Spelling>
using TypeOf = typename decltype(type_spelt(Spelt<Spelling>{}))::type;

// The compiler names this with its arguments. In the macro, it would list every expansion instead.
template <FieldName Name, class T>
struct ListedField {
  static constexpr bool checked = true;
  static_assert(!is_made_of<T, double>(),
                "this field cannot be listed: it is a double. Make it a float, or leave it out (it "
                "is still stored)");
  static_assert(
      is_made_of<T>() || is_made_of<T, double>(),
      "this field cannot be listed: it is no float, bool, integer or enum of up to 32 bits, "
      "listed struct or array of those. Leave it out (it is still stored), or give its "
      "struct a PARTICLEBENCH_FIELDS line above this one");
};

template <class T, std::size_t Offset>
struct FieldAt {};

template <class Struct, class... Fields>
struct FieldList;

template <class Struct, class... T, std::size_t... Offset>
struct FieldList<Struct, FieldAt<T, Offset>...> {
  template <class Only>
  static constexpr bool all_made_of = (is_made_of<T, Only>() && ...);

  static constexpr std::size_t size = sizeof...(T);

  static constexpr std::size_t fields_at(std::size_t byte) {
    return (std::size_t{byte >= Offset && byte - Offset < sizeof(T)} + ...);
  }

  static constexpr bool overlaps() { return ((fields_at(Offset) > 1) || ...); }

  // Calls use(std::type_identity<its type>, its offset, its place in the list).
  static constexpr void each(auto use) {
    std::size_t index = 0;
    (use(std::type_identity<std::remove_cv_t<T>>{}, Offset, index++), ...);
  }
};

enum class Holds : std::uint8_t { real, signed_number, unsigned_number, truth, unlisted_bytes };

// One number in a struct, however deeply it is nested.
struct Leaf {
  constexpr bool is_word() const { return bytes == word_bytes && offset % word_bytes == 0; }

  std::size_t offset;   // in the struct
  std::size_t in_pack;  // in the pack of such structs
  std::size_t bytes;
  Holds holds;
};

// A Width says what stands for a T in a pack. This one leaves everything as it is.
struct OneLane {
  static constexpr std::size_t lanes = 1;
  template <class T>
  using Of = std::remove_cv_t<T>;
  template <class S>
  static constexpr std::size_t unlisted_at(std::size_t offset, std::size_t /*index*/) {
    return offset;
  }
};

template <class Pack>
struct WidthOf : std::type_identity<OneLane> {};

// Calls use(offset, bytes) for the bytes that S's list leaves out, at most a word at a time.
template <class S>
constexpr void each_unlisted_piece(auto use) {
  for (std::size_t first = 0, last = 0; first < sizeof(S); first = last + (last == first)) {
    const std::size_t limit = std::min(sizeof(S), (first / word_bytes + 1) * word_bytes);
    for (last = first; last < limit && ParticlebenchFields<S>::List::fields_at(last) == 0;) ++last;
    if (last != first) use(first, last - first);
  }
}

template <class T, class Width>
constexpr void each_leaf(std::size_t offset, std::size_t in_pack, auto& use);

// Nothing is assumed of a pack's layout: the list asks the compiler where each member lies.
template <class S, class Width, class Pack>
constexpr void each_listed_leaf(std::size_t offset, std::size_t in_pack, auto& use) {
  using Fields = ParticlebenchFields<S>;
  Fields::List::each([&]<class T>(std::type_identity<T>, std::size_t at, std::size_t index) {
    each_leaf<T, Width>(offset + at, in_pack + Fields::template offset_in<Pack>(index), use);
  });
}

// A nested struct's unlisted bytes are leaves too, so that assigning it copies all of it.
template <class T, class Width>
constexpr void each_leaf(std::size_t offset, std::size_t in_pack, auto& use) {
  using Pack = typename Width::template Of<T>;
  if constexpr (FixedArray<T>) {
    using Element = typename ElementOf<T>::type;
    constexpr std::size_t size = sizeof(Element);  // NOLINT(bugprone-sizeof-expression)
    constexpr std::size_t stride = sizeof(typename Width::template Of<Element>);
    constexpr std::size_t whole = sizeof(T);
    for (std::size_t i = 0; i * size < whole; ++i)
      each_leaf<Element, Width>(offset + i * size, in_pack + i * stride, use);
  } else if constexpr (HasFieldList<T>) {
    each_listed_leaf<T, Width, Pack>(offset, in_pack, use);
    std::size_t index = 0;
    each_unlisted_piece<T>([&](std::size_t at, std::size_t bytes) {
      use(Leaf{offset + at, in_pack + Width::template unlisted_at<T>(at, index++), bytes,
               Holds::unlisted_bytes});
    });
  } else {
    static_assert(Width::lanes == 1 || sizeof(Pack) == Width::lanes * word_bytes);
    use(Leaf{offset, in_pack, sizeof(T),
             std::same_as<T, float>        ? Holds::real
             : std::same_as<T, bool>       ? Holds::truth
             : std::is_signed_v<Number<T>> ? Holds::signed_number
                                           : Holds::unsigned_number});
  }
}

// A plain array, since indexing a std::array is a call in a debug build.
template <class T, std::size_t Count>
struct Table {
  static constexpr std::size_t size = Count;
  T at[Count == 0 ? 1 : Count];
};

// All that Generate passes to the function that it is given.
template <class T, class Generate>
constexpr auto tabulate(Generate generate) {
  constexpr std::size_t count = [] {
    std::size_t seen = 0;
    Generate{}([&](const T& /*each*/) { ++seen; });
    return seen;
  }();
  Table<T, count> table{};
  T* next = table.at;
  generate([&](const T& each) { *next++ = each; });
  return table;
}

// All of a field or a vertex.
template <class T, class Width = OneLane>
inline constexpr auto leaves = tabulate<Leaf>([](auto use) { each_leaf<T, Width>(0, 0, use); });

// Only the listed fields of a particle, if it has a list.
template <class P, class Width = OneLane, class Pack = P>
inline constexpr auto listed_leaves = tabulate<Leaf>([]([[maybe_unused]] auto use) {
  if constexpr (Listed<P>) each_listed_leaf<P, Width, Pack>(0, 0, use);
});

template <class S>
inline constexpr auto unlisted_pieces = tabulate<Leaf>([](auto use) {
  each_unlisted_piece<S>([&](std::size_t offset, std::size_t bytes) {
    use(Leaf{offset, 0, bytes, Holds::unlisted_bytes});
  });
});

// A pack's copy of the listed fields is made only to be overwritten.
struct Unset {};

// The pack of a particle that has more than its listed fields. The compiler names it when a kernel
// uses one of the others.
template <class P, class Width>
struct OnlyListedFieldsOf : ParticlebenchFields<P>::template Members<Width> {
  // With no default constructor, since it could not give the particle's default values.
  PARTICLEBENCH_INLINE explicit OnlyListedFieldsOf(Unset /*tag*/) {}

  template <std::same_as<P> Same = P>
  OnlyListedFieldsOf& operator=(const Same& /*lone*/) {
    explain<refusal<Refusal::particle, Same>>();
    return *this;
  }
};

template <class T>
inline constexpr bool is_only_listed_fields = false;
template <class P, class Width>
inline constexpr bool is_only_listed_fields<OnlyListedFieldsOf<P, Width>> = true;

}  // namespace particlebench::detail

// Structured bindings would follow the list's order, not the struct's. This rules them out.
template <class P, class Width>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): they are our own types
struct std::tuple_size<particlebench::detail::OnlyListedFieldsOf<P, Width>>
    : std::integral_constant<std::size_t, 0> {};
