// The check of pb::simd's promise. It runs a kernel or draw on a pack, and then on copies of its
// particles one by one, and stops the program if they differ.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <tuple>
#include <utility>

#include "particlebench/detail/base/shared_floats.hpp"
#include "particlebench/detail/fields/field_path.hpp"
#include "particlebench/detail/fields/rounding.hpp"
#include "particlebench/detail/lanes/struct_pack.hpp"
#include "particlebench/detail/lanes/transpose.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

// For a kernel, or with a Vertex, a draw. Only the two ways to run are compiled anew for each.
template <class P, class... Vertex>
class PackCheck {
  static constexpr bool is_draw = sizeof...(Vertex) != 0;
  using Result = std::tuple_element_t<0, std::tuple<Vertex..., P>>;
  using ResultPack = std::conditional_t<is_draw, StructPack<Result>, ParticlePack<P>>;
  static constexpr auto& results = pack_leaves<ResultPack>;

 public:
  // Stands in for function(pack, vertices...), and returns the lanes for which a kernel said yes.
  template <class F>
  PARTICLEBENCH_NOINLINE static std::uint64_t run(const F& function, const auto& source,
                                                  std::uint64_t live, ParticlePack<P>& pack,
                                                  ResultPack& result) {
    PackCheck check(&function, run_pack<F>, run_lone<F>, live);
    for (std::size_t lane = 0; live != 0 && lane < pack_lanes; ++lane) {
      const std::uint64_t own = live & std::uint64_t{1} << lane;
      source.visit(
          own != 0 ? own : live & (0 - live), [&](const P& particle) PARTICLEBENCH_INLINE_LAMBDA {
            PARTICLEBENCH_MEMCPY(check.particles_[lane].bytes(), bytes_of(particle), sizeof(P));
          });
    }
    Outcome outcome;
    {
      const AddingMode adding(outcome.boxes, true);
      outcome.lives = run_pack<F>(&function, pack, result);
    }
    outcome.values = result;
    if (live != 0) check.compare(outcome);
    return outcome.lives;
  }

 private:
  struct Outcome {
    ResultPack values{Unset{}};
    std::uint64_t lives = 0;
    StandInBoxes boxes;
    bool changed_unlisted = false;
  };
  using RunPack = std::uint64_t (*)(const void*, ParticlePack<P>&, ResultPack&);
  using RunLone = bool (*)(const void*, const Blank<P>&, Blank<Result>&);

  PackCheck(const void* function, RunPack pack, RunLone lone, std::uint64_t live)
      : function_(function), run_pack_(pack), run_lone_(lone), live_(live) {}

  template <class F>
  PARTICLEBENCH_NOINLINE static std::uint64_t run_pack(const void* function, ParticlePack<P>& pack,
                                                       [[maybe_unused]] ResultPack& vertices) {
    if constexpr (is_draw) {
      (*static_cast<const F*>(function))(std::as_const(pack), vertices);
      return 0;
    } else {
      return bit_for_each_lane(lanes_as<bool>((*static_cast<const F*>(function))(pack)));
    }
  }

  template <class F>
  static bool run_lone(const void* function, const Blank<P>& in, Blank<Result>& out) {
    if constexpr (is_draw) {
      (*static_cast<const F*>(function))(in.value, *::new (out.bytes()) Result{});
      return false;
    } else {
      PARTICLEBENCH_MEMCPY(out.bytes(), bytes_of(in), sizeof(P));
      return static_cast<bool>((*static_cast<const F*>(function))(out.value));
    }
  }

  void compare(const Outcome& pack) const {
    const Outcome lone = alone();
    // Stops unless number(outcome) is the same for both. name() says what it is.
    const auto expect_same = [&](Holds holds, auto number, auto name) {
      if (number(pack) != number(lone) && !is_rounding(number(pack), number(lone), holds, number))
        stop(name(), number(pack), number(lone));
    };
    for (const Leaf& leaf : results.at) {
      const auto lanes = [&](const Outcome& of) PARTICLEBENCH_INLINE_LAMBDA {
        return bytes_of(of.values) + leaf.in_pack;
      };
      if (leaf.holds == Holds::unlisted_bytes ||
          std::memcmp(lanes(pack), lanes(lone), register_bytes) == 0)
        continue;
      for (std::uint64_t rest = live_; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        expect_same(
            leaf.holds,
            [&](const Outcome& of) { return number_at(lanes(of) + lane * word_bytes, leaf.holds); },
            [&] { return (is_draw ? "vertex" : "particle") + path_to<Result>(leaf.offset); });
      }
    }
    for (std::uint64_t rest = (pack.lives ^ lone.lives) & live_; rest != 0; rest &= rest - 1) {
      expect_same(
          Holds::truth,
          [&](const Outcome& of) { return (of.lives & rest & (0 - rest)) != 0 ? 1.0 : 0.0; },
          [] { return std::string("whether the particle lives"); });
    }
    if (lone.changed_unlisted && !together(0).changed_unlisted)
      stop("whether it changes a field that is not listed", 0, 1);
    if (std::memcmp(bytes_of(pack.boxes), bytes_of(lone.boxes), sizeof(StandInBoxes)) == 0) return;
    for (std::size_t nth = 0; nth * word_bytes < sizeof(StandInBoxes); ++nth) {
      expect_same(
          Holds::real,
          [&](const Outcome& of) {
            return number_at(bytes_of(of.boxes) + nth * word_bytes, Holds::real);
          },
          [&] {
            return (nth % 6 < 3 ? "Bounds.low" : "Bounds.high") +
                   path_to<float[3]>(nth % 3 * word_bytes);
          });
    }
  }

  [[noreturn]] static void stop(const std::string& name, double in_pack, double alone) {
    std::fprintf(
        stderr,
        "particlebench: a pb::simd %s for the fields (%s) broke its promise: %s is %.9g in "
        "a pack, but %.9g alone. Look for a side effect, a field that is captured and not "
        "passed to pb::for_each_if, or an overload or trait that tells packs apart\n",
        is_draw ? "draw" : "kernel", ParticlebenchFields<P>::names, name.c_str(),
        printable(in_pack), printable(alone));
    std::abort();
  }

  template <class Pack, class S>
  static void fill(Pack& pack, const Blank<S>* structs) {
    Transposed<S, is_only_listed_fields<Pack>> words;
    words.load(InARow<sizeof(S)>{const_cast<std::byte*>(bytes_of(*structs))});
    EachLeaf<pack_leaves<Pack>>::unpack(words, bytes_of(pack));
  }

  // Runs a pack of the copies. From trial 1 on, each float is first moved by its last bits. A pack
  // cannot trap on that.
  Outcome together(std::uint32_t trial) const {
    ParticlePack<P> pack(Unset{});
    fill(pack, particles_);
    for (std::size_t i = 0; trial != 0 && i < pack_leaves<ParticlePack<P>>.size; ++i) {
      const Leaf leaf = pack_leaves<ParticlePack<P>>.at[i];
      if (leaf.holds == Holds::real)
        *reinterpret_cast<Pack<float>*>(bytes_of(pack) + leaf.in_pack) *= nudge_for(trial, i);
    }
    // Only assigning a whole particle reaches its padding, which cannot hold this number.
    constexpr bool has_padding = requires { pack.unlisted_words; };
    if constexpr (has_padding && !is_draw) pack.unlisted_words[0] = -1.0F;
    Outcome out;
    if constexpr (is_draw) out.values = Result{};
    const AddingMode adding(out.boxes, false);
    const RunningPack running(live_);
    out.lives = run_pack_(function_, pack, out.values);
    if constexpr (!is_draw) out.values = pack;
    if constexpr (has_padding && !is_draw)
      out.changed_unlisted = in_any_lane(pack.unlisted_words[0] != -1.0F);
    return out;
  }

  Outcome alone() const {
    Outcome out;
    const AddingMode adding(out.boxes, false);
    Blank<Result> after[pack_lanes];
    for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
      out.lives |= std::uint64_t{run_lone_(function_, particles_[lane], after[lane])} << lane;
      for (std::size_t i = 0; !is_draw && i < unlisted_pieces<P>.size; ++i) {
        const Leaf piece = unlisted_pieces<P>.at[i];
        out.changed_unlisted |= std::memcmp(bytes_of(particles_[lane]) + piece.offset,
                                            bytes_of(after[lane]) + piece.offset, piece.bytes) != 0;
      }
    }
    fill(out.values, after);
    return out;
  }

  // A compiler may fuse or regroup the two differently, and a cancellation or a threshold makes
  // much of that. So a difference is let go if other rounding moves the results as far.
  bool is_rounding(double in_pack, double lone, Holds holds, auto number) const {
    if (!may_round_otherwise) return false;
    Spread of_pack(in_pack);
    Spread of_lone(lone);
    for (std::uint32_t trial = 0; !of_pack.meets(of_lone, holds); ++trial) {
      if (trial == rounding_trials) return false;
      const OtherRounding rounding(trial);
      const bool nudges = trial >= OtherRounding::modes;
      of_pack.add(number(together(nudges ? trial : 0)));
      if (!nudges) of_lone.add(number(alone()));
    }
    return true;
  }

  const void* function_;
  RunPack run_pack_;
  RunLone run_lone_;
  std::uint64_t live_;
  Blank<P> particles_[pack_lanes];  // the empty lanes repeat one
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
