// One fused SIMD pass over a page: it runs the kernel, draws the survivors and collects the dead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "particlebench/detail/callbacks.hpp"
#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/payload_view.hpp"
#include "particlebench/detail/read_ahead.hpp"
#include "particlebench/detail/scalar_pass.hpp"
#include "particlebench/detail/simd/draw.hpp"
#include "particlebench/detail/simd/struct_pack.hpp"
#include "particlebench/detail/soa_page.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

struct AllLanes : InPacks {
  static constexpr std::size_t lanes = pack_lanes;
  PARTICLEBENCH_INLINE static bool all_lanes_active() { return active_lanes == nullptr; }

  template <class T, std::size_t Count>
  PARTICLEBENCH_INLINE static void add_to_all(std::byte* words, float number) {
    PARTICLEBENCH_UNROLL_BY(8)
    for (std::size_t i = 0; i < Count; ++i) {
      T pack;
      PARTICLEBENCH_COPY_REGISTER(&pack, words + i * register_bytes);
      const T sum = pack + number;
      PARTICLEBENCH_COPY_REGISTER(words + i * register_bytes, &sum);
    }
  }
};

template <class P>
using ParticlePack = OnlyListedFieldsOf<P, AllLanes>;

// A kernel that names its type, or that changes its own state, runs on one particle at a time.
template <class P, class Kernel>
concept KernelTakesPacks = !NamesItsTypes<Kernel> && Listed<P> &&
                           requires(const Kernel& kernel, ParticlePack<P>& p) { kernel(p); };

template <class P, class Draw, class Vertex>
concept DrawTakesPacks =
    !NamesItsTypes<Draw> && Listed<P> && HasFieldList<Vertex> && can_list<Vertex> &&
    requires(const Draw& draw, const ParticlePack<P>& p, StructPack<Vertex>& v) { draw(p, v); };

template <class P, class Writer>
concept WriterTakesPacks = DrawTakesPacks<P, decltype(Writer::draw), typename Writer::Vertex>;

struct SimdPass {
  // As ScalarPass::run. Holes, and slots past `count`, are computed too and their results ignored.
  template <class P, class Layout, class Kernel, class Writer>
  PARTICLEBENCH_INLINE static std::uint64_t run(const SoaPage<P, Layout> page, auto count,
                                                std::uint64_t holes, Kernel& kernel,
                                                Writer& write) {
    if constexpr (KernelTakesPacks<P, Kernel>) {
      const std::uint64_t live = low_bits(count) & ~holes;
      constexpr std::make_index_sequence<listed_words<P>> words{};
      constexpr bool reads_ahead = !std::is_empty_v<Writer> && hot_words<P> <= most_words_ahead;
      if constexpr (reads_ahead) read_first_page(page, count);
      std::uint64_t survivors = 0;
      for (std::size_t block = 0; block * block_slots < count; ++block) {
        const std::size_t first = block * block_slots;
        std::uint64_t block_survivors = 0;
        if constexpr (reads_ahead) read_ahead(page, block, write);
        const auto step = [&](std::size_t lane) PARTICLEBENCH_INLINE_LAMBDA {
          const std::uint64_t live_from_here = live >> (first + lane);
          block_survivors |=
              update_pack(page.slot(block, lane), live_from_here, kernel, write, words) << lane;
        };
        // Only a short pass gains by being unrolled. A long one would crowd the instruction cache.
        if constexpr (std::is_empty_v<Writer> && listed_words<P> <= 12) {
          PARTICLEBENCH_UNROLL
          for (std::size_t lane = 0; lane < block_slots; lane += pack_lanes) step(lane);
        } else {
          for (std::size_t lane = 0; lane < block_slots && first + lane < count; lane += pack_lanes)
            step(lane);
        }
        survivors |= block_survivors << first;
      }
      if constexpr (!std::is_empty_v<Writer> && !WriterTakesPacks<P, Writer>)
        page.for_each(live & survivors, write);
      return live & ~survivors;
    } else {
      return ScalarPass::run(page, count, holes, kernel, write);
    }
  }

 private:
  // The kernel works on a copy. The optimiser drops the load of a word that goes unread, and the
  // store of one that is unchanged, so a kernel pays only for the fields that it uses. That
  // needs the kernel inlined, and Clang flattens only the calls of the function that asks.
  template <class P, class Words, class Writer, std::size_t... Index>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_INLINE static std::uint64_t update_pack(
      SoaSlot<P, Words> first, [[maybe_unused]] std::uint64_t live, const auto& kernel,
      Writer& write, std::index_sequence<Index...> /*words*/) {
    PARTICLEBENCH_ASSUME(active_lanes == nullptr);
    ParticlePack<P> pack(Unset{});
    auto* const registers = reinterpret_cast<std::byte*>(&pack);
    PARTICLEBENCH_EXPAND(PARTICLEBENCH_COPY_REGISTER(registers + Index * register_bytes,
                                                     first.word.template at<Index>()));
    if constexpr (HasPayload<P>) pack.payload.attach(first.row);

    const std::uint64_t survivors = bit_for_each_lane(lanes_as<bool>(kernel(pack)));

    PARTICLEBENCH_EXPAND(
        PARTICLEBENCH_COPY_REGISTER((first.word.template at<nth_stored<P, Index>>()),
                                    registers + (nth_stored<P, Index>)*register_bytes));
    if constexpr (HasPayload<P>) pack.payload.write_back();
    if constexpr (WriterTakesPacks<P, Writer>) draw_pack(pack, survivors & live, write);
    return survivors;
  }
};

}  // namespace PARTICLEBENCH_TARGET

// Names this file's pass without making it part of a container's type.
struct InSimd {
  using Pass = SimdPass;
  static constexpr bool needs_field_lists = true;
  static constexpr bool has_owners = false;
  template <class P, class Kernel>
  static constexpr bool takes_packs = KernelTakesPacks<P, Kernel>;
  // A few holes cost a SIMD pass less than the mispredicted branches that would close them.
  static constexpr std::size_t spare_holes = block_slots;
};

}  // namespace particlebench::detail
