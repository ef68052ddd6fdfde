// Splits a struct into the words that hold its listed fields, which go in SIMD lanes, and the rest,
// its row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "particlebench/detail/fields/field_list.hpp"

namespace particlebench::detail {

// A word of any type. Unlike bytes it aliases nothing, so a loop that spawns or visits can keep its
// counters in registers.
enum class Bits : std::uint32_t {};

// The lowest `count` bits, for a count from 1 to 64.
PARTICLEBENCH_INLINE constexpr std::uint64_t low_bits(std::size_t count) {
  return ~std::uint64_t{0} >> (64 - count);
}

template <class S>
inline constexpr std::size_t words_in = (sizeof(S) + word_bytes - 1) / word_bytes;

// Bytes that lie together in the struct. Only a struct's last word can be short.
struct Run {
  std::size_t in_struct;
  std::size_t bytes;
  std::size_t in_row = 0;
};

// In the order of the list.
template <class P>
inline constexpr auto columns = tabulate<Run>([](auto use) {
  bool seen[words_in<P>]{};
  for (std::size_t i = 0; i < listed_leaves<P>.size; ++i) {
    const Leaf leaf = listed_leaves<P>.at[i];
    for (std::size_t at = leaf.offset / word_bytes * word_bytes; at < leaf.offset + leaf.bytes;
         at += word_bytes) {
      if (!seen[at / word_bytes]) use(Run{at, std::min(word_bytes, sizeof(P) - at)});
      seen[at / word_bytes] = true;
    }
  }
});

template <class P>
inline constexpr std::size_t listed_words = columns<P>.size;

// listed_words<P> if that word of the struct has no column.
template <class P>
constexpr std::size_t column_of(std::size_t word) {
  std::size_t column = 0;
  while (column < listed_words<P> && columns<P>.at[column].in_struct != word * word_bytes) ++column;
  return column;
}

template <class P>
inline constexpr auto row_runs = tabulate<Run>([](auto use) {
  auto sorted = columns<P>;
  std::sort(sorted.at, sorted.at + sorted.size,
            [](const Run& a, const Run& b) { return a.in_struct < b.in_struct; });
  std::size_t first = 0;
  for (std::size_t word = 0; word <= sorted.size; ++word) {
    const std::size_t last = word < sorted.size ? sorted.at[word].in_struct : sizeof(P);
    if (last > first) use(Run{first, last - first, first - word * word_bytes});
    first = last + word_bytes;
  }
});

template <class P>
inline constexpr std::size_t row_bytes =
    row_runs<P>.size == 0
        ? 0
        : row_runs<P>.at[row_runs<P>.size - 1].in_row + row_runs<P>.at[row_runs<P>.size - 1].bytes;

// A pack refuses the operator &.
PARTICLEBENCH_INLINE const std::byte* bytes_of(const auto& object) {
  return reinterpret_cast<const std::byte*>(PARTICLEBENCH_ADDRESS_OF(object));
}
template <class T>
  requires(!std::is_const_v<T>)
PARTICLEBENCH_INLINE std::byte* bytes_of(T& object) {
  return reinterpret_cast<std::byte*>(PARTICLEBENCH_ADDRESS_OF(object));
}

// Room for an object that is about to be filled with bytes. It needs no default constructor.
template <class T>
union Blank {
  PARTICLEBENCH_INLINE Blank() {}   // NOLINT(modernize-use-equals-default): deleted for some T
  PARTICLEBENCH_INLINE ~Blank() {}  // NOLINT(modernize-use-equals-default): likewise
  PARTICLEBENCH_INLINE std::byte* bytes() { return reinterpret_cast<std::byte*>(this); }
  T value;
};

}  // namespace particlebench::detail
