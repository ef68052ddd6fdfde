// Runs a pure kernel or draw on copies of a few particles, in a pack and alone, to learn whether it
// means the same for both. It may not, through memcpy, a type trait or another overload.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

#include "particlebench/detail/fields/group.hpp"
#include "particlebench/detail/fields/rounding.hpp"
#include "particlebench/detail/lanes/struct_pack.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <class P>
using ParticlePack = OnlyListedFieldsOf<P, InPacks>;

template <class P>
inline constexpr auto& particle_leaves = listed_leaves<P, InPacks, ParticlePack<P>>;

template <class P>
using ParticleLeaves = EachLeaf<particle_leaves<P>>;

// What a kernel made of a pack of particles, or a draw of their vertices.
template <class Values>
struct Outcome {
  Values values;
  std::uint64_t lives = 0;
};

template <auto& Leaves, class S>
PARTICLEBENCH_NOINLINE void pack_from(const BytesOf<S>* structs, void* pack) {
  const auto copy = [structs](std::size_t lane) { return structs[lane]; };
  EachLeaf<Leaves>::gather(copy, pack);
}

template <class P, class... Vertex>
struct Subject {
  using Result = P;
  static constexpr const char* name = "particle";
  static constexpr auto& results = particle_leaves<P>;
  static Outcome<ParticlePack<P>> blank() { return {ParticlePack<P>(Unset{})}; }
};
template <class P, class Vertex>
struct Subject<P, Vertex> {
  using Result = Vertex;
  static constexpr const char* name = "vertex";
  static constexpr auto& results = leaves<Vertex, InPacks>;
  static Outcome<StructPack<Vertex>> blank() { return {Vertex{}}; }
};

// One pack's worth. Only the two ways to run are compiled anew for each kernel.
template <class P, class... Vertex>
class Comparison {
  using Result = typename Subject<P, Vertex...>::Result;
  using Values = decltype(Subject<P, Vertex...>::blank());
  static constexpr auto& results = Subject<P, Vertex...>::results;

 public:
  template <class F>
  Comparison(const F& function, const BytesOf<P>* particles)
      : function_(&function),
        particles_(particles),
        run_pack_(run_pack<F>),
        run_lone_(run_lone<F>) {}

  // False if there is a difference, which it describes.
  PARTICLEBENCH_NOINLINE bool agrees(Text& difference) const {
    const Values pack = together(0);
    if (spoilt_lanes != 0) return false;
    bool changed_unlisted = false;
    const Values lone = alone(changed_unlisted);
    if (changed_unlisted) return difference.add("it changes a field that is not listed"), false;
    for (const Leaf& leaf : results.at) {
      if (leaf.holds == Holds::unlisted_bytes ||
          std::memcmp(lanes_of(pack, leaf), lanes_of(lone, leaf), register_bytes) == 0)
        continue;
      for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
        const auto number = [&](const Values& of) {
          return number_at(lanes_of(of, leaf) + lane * word_bytes, leaf.holds);
        };
        if (is_rounding(number(pack), number(lone), leaf.holds, number)) continue;
        difference.add(Subject<P, Vertex...>::name);
        add_path<Result>(difference, leaf.offset);
        difference.add(" is "), add_number(difference, number(pack));
        difference.add(" in a pack, but "), add_number(difference, number(lone));
        difference.add(" alone");
        return false;
      }
    }
    for (std::size_t lane = 0; pack.lives != lone.lives && lane < pack_lanes; ++lane) {
      const auto lives = [&](const Values& of) { return (of.lives >> lane & 1) != 0 ? 1.0 : 0.0; };
      if (!is_rounding(lives(pack), lives(lone), Holds::truth, lives))
        return difference.add("other particles die in a pack than alone"), false;
    }
    return true;
  }

 private:
  static void add_number(Text& text, double number) {
    if (number == no_number) return text.add("NaN");
    if (number >= beyond_floats || number <= -beyond_floats) return text.add("infinite");
    text.add(number);
  }

  static const std::byte* lanes_of(const Values& of, const Leaf& leaf) {
    return bytes_of(of.values) + leaf.in_pack;
  }

  template <class F>
  static void run_pack(const void* erased, ParticlePack<P>& pack, Values& out) noexcept {
    const F& function = *static_cast<const F*>(erased);
    if constexpr (sizeof...(Vertex) == 0) {
      out.lives = bit_for_each_lane(lanes_as<bool>(function(pack)));
      out.values = pack;
    } else {
      function(std::as_const(pack), out.values);
    }
  }

  template <class F>
  static bool run_lone(const void* erased, const BytesOf<P>& in, BytesOf<Result>& out) noexcept {
    const F& function = *static_cast<const F*>(erased);
    if constexpr (sizeof...(Vertex) == 0) {
      return static_cast<bool>(function((out = in).object()));
    } else {
      function(in.object(), *::new (static_cast<void*>(&out)) Result{});
      return false;
    }
  }

  // From trial 1 on, each float is first moved by its last bits. A pack cannot trap on that.
  Values together(std::uint32_t trial) const {
    ParticlePack<P> pack(Unset{});
    pack_from<particle_leaves<P>>(particles_, &pack);
    for (const Leaf& leaf : particle_leaves<P>.at) {
      if (trial == 0 || leaf.holds != Holds::real) continue;
      auto& lanes =
          *reinterpret_cast<Pack<float>*>(reinterpret_cast<std::byte*>(&pack) + leaf.in_pack);
      lanes *= nudge_for(trial, leaf.offset);
    }
    Values out = Subject<P, Vertex...>::blank();
    run_pack_(function_, pack, out);
    return out;
  }

  Values alone(bool& changed_unlisted) const {
    Values out = Subject<P, Vertex...>::blank();
    BytesOf<Result> after[pack_lanes];
    for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
      out.lives |= std::uint64_t{run_lone_(function_, particles_[lane], after[lane])} << lane;
      if constexpr (sizeof...(Vertex) == 0)
        changed_unlisted |= differ_in_unlisted(particles_[lane], after[lane]);
    }
    pack_from<results>(after, &out.values);
    return out;
  }

  // A compiler may fuse or regroup the two differently, and a cancellation or a threshold makes
  // much of that. So a difference is let go if other rounding moves the results as far.
  bool is_rounding(double in_pack, double lone, Holds holds, auto number) const {
    Spread of_pack(in_pack);
    Spread of_lone(lone);
    for (std::uint32_t trial = 0; !of_pack.meets(of_lone, holds); ++trial) {
      if (trial == rounding_trials) return false;
      const OtherRounding rounding(trial);
      const bool nudges = trial >= OtherRounding::modes;
      of_pack.add(number(together(nudges ? trial : 0)));
      if (bool unused = false; !nudges) of_lone.add(number(alone(unused)));
    }
    return true;
  }

  const void* function_;
  const BytesOf<P>* particles_;
  void (*run_pack_)(const void*, ParticlePack<P>&, Values&) noexcept;
  bool (*run_lone_)(const void*, const BytesOf<P>&, BytesOf<Result>&) noexcept;
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
