// Moves each number of a pack between its own register and the registers of its struct's words, or
// a lone struct. All code that touches a pack's bytes goes through a Leaf, and so through the list.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "particlebench/detail/lanes/pack.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

// The lane's bits for the number in a lone struct. They are typed as a float, which most are,
// since the vectoriser gives up on a mixture.
template <Leaf L>
PARTICLEBENCH_INLINE void leaf_to_lane(const std::byte* lone, float* lane) {
  if constexpr (L.bytes == word_bytes) {
    PARTICLEBENCH_MEMCPY(lane, lone + L.offset, word_bytes);
  } else {
    static_assert(L.bytes == word_bytes || std::endian::native == std::endian::little);
    constexpr std::size_t spare = 32 - 8 * L.bytes;
    std::int32_t number = 0;
    PARTICLEBENCH_MEMCPY(&number, lone + L.offset, L.bytes);
    if constexpr (L.holds == Holds::signed_number) number = number << spare >> spare;
    if constexpr (L.holds == Holds::truth) number = number != 0 ? -1 : 0;
    PARTICLEBENCH_MEMCPY(lane, &number, word_bytes);
  }
}

// `lane` points at that lane of the pack's first bytes.
template <Leaf L>
PARTICLEBENCH_INLINE void leaf_from_lane(const std::byte* lane, std::byte* lone) {
  PARTICLEBENCH_MEMCPY(lone + L.offset, lane + L.in_pack, L.bytes);
  if constexpr (L.holds == Holds::truth) lone[L.offset] &= std::byte{1};
}

// words.at<N>() points at a register that holds word N of each lane's struct. In a packed struct, a
// number may straddle two.
template <Leaf L>
PARTICLEBENCH_INLINE void unpack_leaf(const auto& words, std::byte* pack) {
  constexpr std::size_t word = L.offset / word_bytes;
  if constexpr (L.is_word()) {
    PARTICLEBENCH_COPY_REGISTER(pack + L.in_pack, words.template at<word>());
  } else {
    static_assert(L.is_word() || std::endian::native == std::endian::little);
    constexpr short below = L.offset % word_bytes * 8;
    constexpr short spare = 32 - 8 * L.bytes;
    Unsigneds bits = load_bits(words.template at<word>()) >> below;
    if constexpr (below > spare)
      bits = bits | load_bits(words.template at<word + 1>()) << short{32 - below};
    bits = bits & (~0U >> spare);
    Conditions number = PARTICLEBENCH_REINTERPRET(std::int32_t, bits);
    if constexpr (L.holds == Holds::truth) number = number != 0;
    if constexpr (L.holds == Holds::signed_number)
      number = PARTICLEBENCH_REINTERPRET(std::int32_t, bits << spare) >> spare;
    PARTICLEBENCH_COPY_REGISTER(pack + L.in_pack, &number);
  }
}

template <Leaf L>
PARTICLEBENCH_INLINE void repack_leaf(const std::byte* pack, const auto& words) {
  constexpr std::size_t word = L.offset / word_bytes;
  if constexpr (L.is_word()) {
    PARTICLEBENCH_COPY_REGISTER(words.template at<word>(), pack + L.in_pack);
  } else {
    constexpr short below = L.offset % word_bytes * 8;
    constexpr short spare = 32 - 8 * L.bytes;
    constexpr std::uint32_t all = ~0U >> spare;
    const Unsigneds bits = load_bits(pack + L.in_pack) & (L.holds == Holds::truth ? 1U : all);
    const Unsigneds low = (load_bits(words.template at<word>()) & ~(all << below)) | bits << below;
    PARTICLEBENCH_COPY_REGISTER(words.template at<word>(), &low);
    if constexpr (below > spare) {
      constexpr short done = 32 - below;
      const Unsigneds high =
          (load_bits(words.template at<word + 1>()) & ~(all >> done)) | bits >> done;
      PARTICLEBENCH_COPY_REGISTER(words.template at<word + 1>(), &high);
    }
  }
}

// Gives the lanes of a register that are not in `kept` the word at `donor`.
PARTICLEBENCH_INLINE void fill_lanes(void* lanes, const Conditions& kept, const void* donor) {
  std::uint32_t word = 0;
  PARTICLEBENCH_MEMCPY(&word, donor, word_bytes);
  const Unsigneds filled = PARTICLEBENCH_BLEND(kept, load_bits(lanes), splat(word));
  PARTICLEBENCH_COPY_REGISTER(lanes, &filled);
}

// The same for all the leaves of a pack. The copies are spelled out, since a debug build would
// spend more on a loop than on them.
template <const auto& Leaves, class = std::make_index_sequence<Leaves.size>>
struct EachLeaf;

template <const auto& Leaves, std::size_t... Index>
struct EachLeaf<Leaves, std::index_sequence<Index...>> {
  PARTICLEBENCH_INLINE static void unpack(const auto& words, void* pack) {
    PARTICLEBENCH_EXPAND(unpack_leaf<Leaves.at[Index]>(words, static_cast<std::byte*>(pack)));
  }

  PARTICLEBENCH_INLINE static void repack(const void* pack, const auto& words) {
    PARTICLEBENCH_EXPAND(repack_leaf<Leaves.at[Index]>(static_cast<const std::byte*>(pack), words));
  }

  PARTICLEBENCH_INLINE static void read_lane(const void* pack, std::size_t lane, void* lone) {
    const std::byte* const from = static_cast<const std::byte*>(pack) + lane * word_bytes;
    PARTICLEBENCH_EXPAND(leaf_from_lane<Leaves.at[Index]>(from, static_cast<std::byte*>(lone)));
  }

  // Fills a pack with make(0), make(1) and so on. The compiler turns the loop back into SIMD.
  PARTICLEBENCH_INLINE static void gather(auto& make, void* pack) {
    float lanes[Leaves.size][pack_lanes];
    PARTICLEBENCH_KEEP_LOOP
    for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
      const auto lone = make(lane);
      PARTICLEBENCH_EXPAND(leaf_to_lane<Leaves.at[Index]>(bytes_of(lone), &lanes[Index][lane]));
    }
    PARTICLEBENCH_EXPAND(PARTICLEBENCH_COPY_REGISTER(register_at<Index>(pack), lanes[Index]));
  }

  PARTICLEBENCH_INLINE static void blend_lone_into(void* pack, const Conditions& taken,
                                                   const std::byte* lone) {
    float word;
    PARTICLEBENCH_EXPAND((leaf_to_lane<Leaves.at[Index]>(lone, &word),
                          fill_lanes(register_at<Index>(pack), ~taken, &word)));
  }

  PARTICLEBENCH_INLINE static void spread(const std::byte* lone, void* pack) {
    float word;
    Floats lanes;
    PARTICLEBENCH_EXPAND((leaf_to_lane<Leaves.at[Index]>(lone, &word), lanes = splat(word),
                          PARTICLEBENCH_COPY_REGISTER(register_at<Index>(pack), &lanes)));
  }

  PARTICLEBENCH_INLINE static void blend_into(void* pack, const Conditions& taken, void* other) {
    Unsigneds lanes;
    PARTICLEBENCH_EXPAND((lanes = PARTICLEBENCH_BLEND(taken, load_bits(register_at<Index>(other)),
                                                      load_bits(register_at<Index>(pack))),
                          PARTICLEBENCH_COPY_REGISTER(register_at<Index>(pack), &lanes)));
  }

  // The lanes that are not among `lanes` come to repeat the first that is. Each register is indexed
  // in a copy, so that the pack itself can stay out of memory.
  PARTICLEBENCH_INLINE static void repeat_first_of(std::uint64_t lanes, void* pack) {
    const Conditions kept = lanes_of_bits(lanes);
    const int donor = std::countr_zero(lanes);
    float copies[Leaves.size][pack_lanes];
    PARTICLEBENCH_EXPAND((PARTICLEBENCH_COPY_REGISTER(copies[Index], register_at<Index>(pack)),
                          fill_lanes(register_at<Index>(pack), kept, &copies[Index][donor])));
  }

 private:
  template <std::size_t I>
  PARTICLEBENCH_INLINE static std::byte* register_at(void* pack) {
    constexpr std::size_t offset = Leaves.at[I].in_pack;
    return static_cast<std::byte*>(pack) + offset;
  }
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
