// Splits a struct by its field list into words, which go in SIMD lanes, and the rest, its row.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "particlebench/detail/compiler.hpp"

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

template <class T>
concept HasFieldList = requires { typename ParticlebenchFields<T>::List; };

template <class T>
concept Listed = HasFieldList<T> && ParticlebenchFields<T>::List::valid;

template <class P>
concept LikeBasicParticle = requires(P& p) {
  typename P::Scalar;
  P::payload_words;
  p.x, p.y, p.z, p.vx, p.vy, p.vz, p.age, p.lifespan, p.colour;
};

template <class T>
struct ElementOf {};
template <class T, std::size_t N>
struct ElementOf<T[N]> : std::remove_cv<T> {};
template <class T, std::size_t N>
  requires(N > 0)
struct ElementOf<std::array<T, N>> : std::remove_cv<T> {};

template <class T>
concept FixedArray = requires { typename ElementOf<T>::type; };

// Whether a field holds nothing but these kinds of word, apart from its structs' unlisted members.
template <class Field, class... Words>
constexpr bool is_made_of() {
  using T = std::remove_cv_t<Field>;
  if constexpr (FixedArray<T>) {
    return is_made_of<typename ElementOf<T>::type, Words...>();
  } else if constexpr (HasFieldList<T>) {
    return ParticlebenchFields<T>::List::template is_nestable_and_made_of<Words...>;
  } else {
    return (std::same_as<T, Words> || ...);
  }
}

template <class T>
inline constexpr bool can_list = is_made_of<T, float, std::int32_t, std::uint32_t>();

template <std::size_t Length>
struct FieldName {
  constexpr FieldName(const char (&name)[Length]) { std::copy_n(name, Length, text); }
  char text[Length]{};
};

// The compiler names this with its arguments. In the macro, it would list every expansion instead.
template <FieldName Name, class T>
struct ListedField {
  static constexpr bool checked = true;
  static_assert(can_list<T>,
                "this field cannot be listed: it is no float, int32_t, uint32_t, listed struct or "
                "array of those. Leave it out (it is still stored), or give its struct a "
                "PARTICLEBENCH_FIELDS line above this one");
};

template <class T, std::size_t Offset>
struct FieldAt {};

template <class Field>
constexpr std::size_t* write_word_offsets(std::size_t base, std::size_t* out);

template <class Struct, class... Fields>
struct FieldList;

template <class Struct, class... T, std::size_t... Offset>
struct FieldList<Struct, FieldAt<T, Offset>...> {
  static constexpr bool valid = (can_list<T> && ...);
  static constexpr std::size_t words = (sizeof(T) + ...) / word_bytes;

  template <class... Words>
  static constexpr bool is_nestable_and_made_of =
      sizeof(Struct) % word_bytes == 0 && ((Offset % word_bytes == 0) && ...) &&
      (is_made_of<T, Words...>() && ...);

  static constexpr std::size_t fields_at(std::size_t byte) {
    return (std::size_t{byte >= Offset && byte - Offset < sizeof(T)} + ...);
  }

  static constexpr bool overlaps() { return ((fields_at(Offset) > 1) || ...); }

  static constexpr std::size_t* write_offsets(std::size_t base, std::size_t* out) {
    ((out = write_word_offsets<T>(base + Offset, out)), ...);
    return out;
  }
};

// A nested struct's unlisted words follow its listed ones, so that assigning it copies all of it.
template <class Field>
constexpr std::size_t* write_word_offsets(std::size_t base, std::size_t* out) {
  using T = std::remove_cv_t<Field>;
  if constexpr (FixedArray<T>) {
    using Element = typename ElementOf<T>::type;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it counts bytes
    for (std::size_t at = 0; at < sizeof(T); at += sizeof(Element))
      out = write_word_offsets<Element>(base + at, out);
  } else if constexpr (HasFieldList<T>) {
    using List = typename ParticlebenchFields<T>::List;
    out = List::write_offsets(base, out);
    for (std::size_t at = 0; at < sizeof(T); at += word_bytes) {
      if (List::fields_at(at) == 0) *out++ = base + at;
    }
  } else {
    *out++ = base;
  }
  return out;
}

// A plain array, since indexing a std::array is a call in a debug build.
template <class T, std::size_t Count>
struct Table {
  static constexpr std::size_t size = Count;
  T at[Count == 0 ? 1 : Count];
};

// Where each of a field's words lies within it, in the order of a pack's registers.
template <class T>
inline constexpr auto word_offsets = [] {
  Table<std::size_t, sizeof(T) / word_bytes> offsets{};
  write_word_offsets<T>(0, offsets.at);
  return offsets;
}();

template <class T, std::size_t Index>
inline constexpr std::size_t word_offset = word_offsets<T>.at[Index];

template <class T>
using WordsOf = std::make_index_sequence<sizeof(T) / word_bytes>;

// The same for the listed fields of a particle.
template <class P>
inline constexpr auto listed_offsets = [] {
  if constexpr (Listed<P>) {
    using List = typename ParticlebenchFields<P>::List;
    Table<std::size_t, List::words> offsets{};
    List::write_offsets(0, offsets.at);
    return offsets;
  } else {
    return Table<std::size_t, 0>{};
  }
}();

template <class P>
inline constexpr std::size_t listed_words = listed_offsets<P>.size;

template <class P>
inline constexpr std::size_t row_bytes = sizeof(P) - listed_words<P> * word_bytes;

// Unlisted bytes that lie together in the struct.
struct RowRun {
  std::size_t in_struct;
  std::size_t in_row;
  std::size_t bytes;
};

template <class P>
constexpr void for_each_row_run(auto use) {
  auto sorted = listed_offsets<P>;
  std::sort(sorted.at, sorted.at + sorted.size);
  std::size_t first = 0;
  for (std::size_t word = 0; word <= sorted.size; ++word) {
    const std::size_t last = word < sorted.size ? sorted.at[word] : sizeof(P);
    if (last > first) use(RowRun{first, first - word * word_bytes, last - first});
    first = last + word_bytes;
  }
}

template <class P>
inline constexpr auto row_runs = [] {
  constexpr std::size_t count = [] {
    std::size_t runs = 0;
    for_each_row_run<P>([&](RowRun /*run*/) { ++runs; });
    return runs;
  }();
  Table<RowRun, count> runs{};
  RowRun* next = runs.at;
  for_each_row_run<P>([&](RowRun run) { *next++ = run; });
  return runs;
}();

// Room for an object that is about to be filled with bytes. It needs no default constructor.
template <class T>
union Blank {
  PARTICLEBENCH_INLINE Blank() {}  // NOLINT(modernize-use-equals-default): deleted for some T
  PARTICLEBENCH_INLINE std::byte* bytes() { return reinterpret_cast<std::byte*>(this); }
  T value;
};

}  // namespace particlebench::detail
