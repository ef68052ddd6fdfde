// Turns a game's own structs into one register for each word, and back, four words at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "particlebench/detail/lanes/pack.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

// Where each lane's struct lies: side by side, or anywhere.
template <std::size_t Stride>
struct InARow {
  PARTICLEBENCH_INLINE std::byte* operator[](std::size_t lane) const {
    return first + lane * Stride;
  }
  std::byte* first;
};
using Scattered = std::byte* [pack_lanes];

// Words that move together: four, or one where a struct has no four.
struct Window {
  std::size_t first;
  std::size_t bytes;
};

// They cover all of S, or only its listed words. The last four may overlap those before them.
template <class S, bool OnlyListed>
inline constexpr auto windows = tabulate<Window>([](auto use) {
  constexpr std::size_t whole = sizeof(S) / word_bytes;
  for (std::size_t word = 0; word < words_in<S>; ++word) {
    if (OnlyListed && column_of<S>(word) == listed_words<S>) continue;
    if (whole < 4 || pack_lanes < 4 || word == whole) {
      use(Window{word, std::min(word_bytes, sizeof(S) - word * word_bytes)});
    } else {
      word = std::min(word, whole - 4);
      use(Window{word, 4 * word_bytes});
      word += 3;
    }
  }
});

// Within each group of four lanes.
template <class Lanes>
PARTICLEBENCH_INLINE void transpose(Lanes* four) {
  const Lanes low[]{interleave<0>(four[0], four[2]), interleave<0>(four[1], four[3])};
  const Lanes high[]{interleave<1>(four[0], four[2]), interleave<1>(four[1], four[3])};
  four[0] = interleave<0>(low[0], low[1]);
  four[1] = interleave<1>(low[0], low[1]);
  four[2] = interleave<0>(high[0], high[1]);
  four[3] = interleave<1>(high[0], high[1]);
}

template <Window W, std::size_t... Lane>
PARTICLEBENCH_INLINE void load_window(const auto& structs, Floats* words,
                                      std::index_sequence<Lane...> /*lanes*/) {
  constexpr std::size_t offset = W.first * word_bytes;
  if constexpr (W.bytes > word_bytes) {
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < 4; ++i) words[W.first + i] = load_fours(structs, i, offset);
    transpose(words + W.first);
  } else {
    std::uint32_t lanes[pack_lanes]{};
    PARTICLEBENCH_EXPAND(PARTICLEBENCH_MEMCPY(&lanes[Lane], structs[Lane] + offset, W.bytes));
    PARTICLEBENCH_COPY_REGISTER(&words[W.first], lanes);
  }
}

template <Window W, std::size_t... Lane>
PARTICLEBENCH_INLINE void store_window(const Floats* words, const auto& structs,
                                       std::index_sequence<Lane...> /*lanes*/) {
  constexpr std::size_t offset = W.first * word_bytes;
  if constexpr (W.bytes > word_bytes) {
    Floats four[]{words[W.first], words[W.first + 1], words[W.first + 2], words[W.first + 3]};
    transpose(four);
    PARTICLEBENCH_EXPAND(store_four(four[Lane % 4], Lane / 4, structs[Lane] + offset));
  } else {
    std::uint32_t lanes[pack_lanes];
    PARTICLEBENCH_COPY_REGISTER(lanes, &words[W.first]);
    PARTICLEBENCH_EXPAND(PARTICLEBENCH_MEMCPY(structs[Lane] + offset, &lanes[Lane], W.bytes));
  }
}

// The words of a pack of structs. The optimiser keeps those that are used in registers.
template <class S, bool OnlyListed, class = std::make_index_sequence<windows<S, OnlyListed>.size>>
struct Transposed;

template <class S, bool OnlyListed, std::size_t... Index>
struct Transposed<S, OnlyListed, std::index_sequence<Index...>> {
  using Lanes = std::make_index_sequence<pack_lanes>;

  PARTICLEBENCH_INLINE void load(const auto& structs) {
    PARTICLEBENCH_EXPAND((load_window<windows<S, OnlyListed>.at[Index]>(structs, words, Lanes{})));
  }

  PARTICLEBENCH_INLINE void store(const auto& structs) const {
    PARTICLEBENCH_EXPAND((store_window<windows<S, OnlyListed>.at[Index]>(words, structs, Lanes{})));
  }

  template <std::size_t N>
  PARTICLEBENCH_INLINE Floats* at() const {
    return &words[N];
  }

  mutable Floats words[words_in<S>];
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
