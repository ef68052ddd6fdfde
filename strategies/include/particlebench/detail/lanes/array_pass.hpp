// Takes the SIMD pass over an array of structs: each pack is transposed into registers, and back.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "particlebench/detail/lanes/pass.hpp"

namespace particlebench::detail {

inline namespace PARTICLEBENCH_TARGET {

// The empty lanes are loaded from the first particle and stored nowhere, so nothing else is
// touched.
template <class P>
struct StructSource : Transposed<P, true> {
  PARTICLEBENCH_INLINE StructSource(const P* particles, std::uint64_t lanes)
      : first(const_cast<std::byte*>(bytes_of(*particles))), live(lanes) {}

  PARTICLEBENCH_INLINE void load() {
    with_structs(first + static_cast<std::size_t>(std::countr_zero(live)) * sizeof(P),
                 [this](const auto& structs)
                     PARTICLEBENCH_INLINE_LAMBDA { Transposed<P, true>::load(structs); });
  }

  PARTICLEBENCH_INLINE void store() const {
    std::byte nowhere[sizeof(P)];
    with_structs(nowhere, [this](const auto& structs)
                              PARTICLEBENCH_INLINE_LAMBDA { Transposed<P, true>::store(structs); });
  }

  PARTICLEBENCH_INLINE void with_structs(std::byte* for_empty, auto use) const {
    if (live == all_lanes) [[likely]] {
      return use(InARow<sizeof(P)>{first});
    }
    Scattered structs;
    PARTICLEBENCH_UNROLL
    for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
      // Indexed, since a compiler would make a branch of ?:, and holes are random.
      std::byte* const either[]{for_empty, first + (lane & (0 - (live >> lane & 1))) * sizeof(P)};
      structs[lane] = either[live >> lane & 1];
    }
    use(structs);
  }

  PARTICLEBENCH_INLINE void visit(std::uint64_t lanes, auto&& function) const {
    for (; lanes != 0; lanes &= lanes - 1)
      function(reinterpret_cast<const P*>(first)[std::countr_zero(lanes)]);
  }

  std::byte* first;
  std::uint64_t live;
};

struct ArrayPass : InPacksOrPlain {
  // So many structs at a time, so that one machine word says which are dead.
  static constexpr std::size_t batch = 64;

  // Updates and draws the `live` among a batch, and returns those that died. `next` is the batch to
  // read ahead, if any. Every caller shares this code, which is most of what a kernel costs to
  // compile.
  template <class P, class Kernel, class Writer>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE static std::uint64_t run(
      P* first, std::uint64_t live, const P* next, Kernel& shared, Writer& writer) {
    Writer write = writer;  // a copy can stay in registers
    std::uint64_t died = 0;
    if constexpr (KernelTakesPacks<P, Kernel>) {
      const CheapCopy<Kernel> kernel = shared;
      for (std::size_t at = 0; at < batch && live >> at != 0; at += pack_lanes) {
        if (next != nullptr) read_ahead(next, at);
        if constexpr (Draws<Writer>) write.template read_ahead<pack_lanes>();
        if (const std::uint64_t lanes = live >> at & all_lanes; lanes != 0)
          died |=
              (lanes & ~advance_pack<P>(StructSource<P>(first + at, lanes), lanes, kernel, write))
              << at;
      }
    } else {
      for (; live != 0; live &= live - 1) {
        P& particle = first[std::countr_zero(live)];
        if (shared(particle)) [[likely]] {
          write(static_cast<const P&>(particle));
        } else {
          died |= live & (0 - live);
        }
      }
    }
    if constexpr (Draws<Writer>) writer.next = write.next;
    return died;
  }

  // Calls remove(index) for each that dies, which must move the last particle there. Packs go from
  // the last batch back, so that one has been updated. Lone particles go as in a plain loop.
  template <class P, class Kernel>
  PARTICLEBENCH_INLINE static void run_unordered(P* first, std::size_t count, Kernel& kernel,
                                                 auto& write, auto remove) {
    if constexpr (KernelTakesPacks<P, Kernel>) {
      run_backwards(first, count, kernel, write, remove);
    } else {
      for (P *particle = first, *last = first + count; particle != last;) {
        if (kernel(*particle)) [[likely]] {
          write(std::as_const(*particle++));
        } else {
          --last;
          remove(static_cast<std::size_t>(particle - first));
        }
      }
    }
  }

  // Calls remove(index) for each that dies, in order.
  template <class P>
  PARTICLEBENCH_INLINE static void run_forwards(P* first, std::size_t count, auto& kernel,
                                                auto& write, auto remove) {
    read_first(first, std::min(count, batch), write);
    touch_all(first, count, write);
    for (std::size_t start = 0; start < count; start += batch) {
      const P* const next = count - start > batch ? first + start + batch : nullptr;
      std::uint64_t died =
          run(first + start, low_bits(std::min(count - start, batch)), next, kernel, write);
      for (; died != 0; died &= died - 1)
        remove(start + static_cast<std::size_t>(std::countr_zero(died)));
    }
  }

  template <class P, class Writer>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE static void draw(const P* first, std::uint64_t live,
                                                                Writer& writer) {
    Writer write = writer;
    for (std::size_t at = 0; at < batch && live >> at != 0; at += pack_lanes) {
      if (const std::uint64_t lanes = live >> at & all_lanes; lanes != 0)
        draw_pack<P>(StructSource<P>(first + at, lanes), lanes, write, all_lanes);
    }
    writer.next = write.next;
  }

  template <class P>
  static void draw_array(const P* first, std::size_t count, auto& write) {
    for (std::size_t start = 0; start < count; start += batch)
      draw(first + start, low_bits(std::min(count - start, batch)), write);
  }

 private:
  template <class P>
  PARTICLEBENCH_INLINE static void run_backwards(P* first, std::size_t count, auto& kernel,
                                                 auto& write, auto remove) {
    if (count == 0) return;
    std::size_t start = (count - 1) / batch * batch;
    read_first(first + start, count - start, write);
    touch_all(first, count, write);
    for (std::uint64_t live = low_bits(count - start);; live = low_bits(batch), start -= batch) {
      const P* const next = start == 0 ? nullptr : first + start - batch;
      for (std::uint64_t died = run(first + start, live, next, kernel, write); died != 0;) {
        const auto last = static_cast<std::size_t>(63 - std::countl_zero(died));
        died ^= std::uint64_t{1} << last;
        remove(start + last);
      }
      if (start == 0) return;
    }
  }

  // The cache lines that hold a pack's listed words.
  template <class P>
  PARTICLEBENCH_INLINE static void read_ahead(const P* first, std::size_t at) {
    if constexpr (sizeof(P) <= 64) {
      PARTICLEBENCH_UNROLL
      for (std::size_t byte = 0; byte < pack_lanes * sizeof(P); byte += 64)
        prefetch(first, at * sizeof(P) + byte);
    } else {
      for (std::size_t lane = at; lane < at + pack_lanes; ++lane) {
        PARTICLEBENCH_UNROLL
        for (std::size_t i = 0; i < windows<P, true>.size; i += 3)
          prefetch(first, lane * sizeof(P) + windows<P, true>.at[i].first * word_bytes);
      }
    }
  }

  template <class P, class Writer>
  PARTICLEBENCH_INLINE static void touch_all([[maybe_unused]] const P* first,
                                             [[maybe_unused]] std::size_t count,
                                             [[maybe_unused]] const Writer& write) {
    if constexpr (Draws<Writer>) {
      if (count <= 2 * batch) return;
      touch_pages(first, count * sizeof(P));
      write.touch_pages(count);
    }
  }

  // All at once, so that a small array waits for memory only once.
  template <class P, class Writer>
  PARTICLEBENCH_INLINE static void read_first(const P* first, std::size_t count,
                                              const Writer& /*write*/) {
    for (std::size_t at = 0; Draws<Writer> && at < count; at += pack_lanes) read_ahead(first, at);
  }
};

}  // namespace PARTICLEBENCH_TARGET

struct InPlace {
  using Pass = ArrayPass;
};

}  // namespace particlebench::detail
