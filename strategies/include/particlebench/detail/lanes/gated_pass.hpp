// Takes a kernel and a draw through their gates, and then runs a container's pass in packs or one
// particle at a time. A pass has packs only if both may have them, or the draw names its types.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "particlebench/detail/base/one_at_a_time.hpp"
#include "particlebench/detail/base/with_emitter.hpp"
#include "particlebench/detail/lanes/pass.hpp"

namespace particlebench {
namespace detail {
inline namespace PARTICLEBENCH_TARGET {

// sample(n, group) fills a Group with the nth few of the container's particles. It returns false
// past the last.
struct GatedPass {
  // This compiles the kernel for packs, here where the trace above an error in it is still short.
  template <class P, class Kernel, class Writer>
  PARTICLEBENCH_INLINE static auto require_field_lists() {
    static_assert(KernelTakesPacks<P, Kernel> || NamesItsTypes<Kernel> || HasFieldList<P>,
                  "a generic kernel in a SIMD container needs PARTICLEBENCH_FIELDS(YourParticle, "
                  "its, fields) at global scope. Or name the type: [](YourParticle& p)");
    if constexpr (Draws<Writer> && KernelTakesPacks<P, Kernel>) {
      static_assert(
          NamesItsTypes<decltype(Writer::draw)> || HasFieldList<typename Writer::Vertex>,
          "a generic draw in a SIMD container needs PARTICLEBENCH_FIELDS(YourVertex, its, "
          "fields) at global scope. Or name the types: [](const YourParticle& p, "
          "YourVertex& v)");
    }
  }

  // Calls advance(kernel, write), with these two or with two that name their types.
  template <class P, class Kernel, class Writer>
  PARTICLEBENCH_INLINE static void gate_update(std::size_t count, Kernel& kernel, Writer& write,
                                               auto sample, auto advance) {
    if constexpr (KernelTakesPacks<P, Kernel>) {
      if (admits_kernel<P>(count, kernel, sample) && admits_draw<P>(count, write, sample, kernel))
          [[likely]] {
        if constexpr (WriterTakesPacks<P, Writer>) {
          return advance(kernel, write);
        } else {
          return draw_one_at_a_time<P>(
              write, [&](auto& lone) PARTICLEBENCH_INLINE_LAMBDA { advance(kernel, lone); });
        }
      }
    }
    update_one_at_a_time<P>(kernel, write, advance);
  }

  // The same for draw_all(write).
  template <class P, class Writer>
  PARTICLEBENCH_INLINE static void gate_draw(std::size_t count, Writer& write, auto sample,
                                             auto draw_all) {
    if constexpr (WriterTakesPacks<P, Writer>) {
      if (admits_draw<P>(count, write, sample)) [[likely]] {
        return draw_all(write);
      }
    }
    draw_one_at_a_time<P>(write, draw_all);
  }

 private:
  template <class P, class Kernel>
  PARTICLEBENCH_INLINE static bool admits_kernel(std::size_t count, Kernel& kernel, auto& sample) {
    if (Gate<P, Kernel>::lets_by(count)) [[likely]] {
      return true;
    }
    return reconsider_kernel<P, Kernel>(count, sample, kernel);
  }

  template <class P, class Writer, class... Kernel>
  PARTICLEBENCH_INLINE static bool admits_draw([[maybe_unused]] std::size_t count, Writer& write,
                                               auto& sample, const Kernel&... kernel) {
    if constexpr (WriterTakesPacks<P, Writer>) {
      if (DrawGate<P, Writer>::lets_by(count)) [[likely]] {
        return true;
      }
      return reconsider_draw<P, Writer, Kernel...>(count, sample, write.draw, kernel...);
    } else {
      return true;
    }
  }

  // These take copies, so that the pass can keep its own in registers.
  template <class P, class Kernel>
  PARTICLEBENCH_NOINLINE static bool reconsider_kernel(std::size_t count, auto sample,
                                                       CheapCopy<Kernel> kernel) noexcept {
    return Gate<P, Kernel>::reconsider(count, [&](std::size_t nth, Group<P>& group, auto compare) {
      return sample(nth, group) && (compare(kernel), true);
    });
  }

  template <class P, class Writer, class... Kernel>
  PARTICLEBENCH_NOINLINE static bool reconsider_draw(std::size_t count, auto sample,
                                                     CheapCopy<decltype(Writer::draw)> draw,
                                                     CheapCopy<Kernel>... kernel) noexcept {
    return DrawGate<P, Writer>::reconsider(count,
                                           [&](std::size_t nth, Group<P>& group, auto compare) {
                                             if (!sample(nth, group)) return false;
                                             (group.keep_survivors(kernel), ...);
                                             return compare(draw), true;
                                           });
  }
};

template <class P, class F, class... Vertex>
PARTICLEBENCH_FLATTEN static inline bool spoils_a_pack() {
  const Conditions* const active = std::exchange(active_lanes, nullptr);
  const std::uint32_t spoilt = std::exchange(spoilt_lanes, 0U);
  ParticlePack<P> pack = *static_cast<const ParticlePack<P>*>(stage.particle);
  const F& function = *static_cast<const F*>(stage.function);
  if constexpr (sizeof...(Vertex) == 0) {
    static_cast<void>(function(pack));
  } else {
    StructPack<std::common_type_t<Vertex...>> vertices{};
    function(std::as_const(pack), vertices);
  }
  active_lanes = active;
  return std::exchange(spoilt_lanes, spoilt) != 0;
}

// With Tells, it writes if F may spoil a pack. Where the optimiser sees all of F, that shows early
// what an update would find.
template <bool Tells, class P, class F, class... Vertex>
PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE static std::size_t rehearse_on_a_pack() {
  if (rehearsing && spoils_a_pack<P, F, Vertex...>() && Tells) ++canary;
  return stage.cue;
}

template <class P, class F, class... Vertex>
Obstacle obstacle_for() {
  const Obstacle known = Gate<P, F, Vertex...>::obstacle();
  return known == Obstacle::none && writes_nothing<rehearse_on_a_pack<false, P, F, Vertex...>>() &&
                 !writes_nothing<rehearse_on_a_pack<true, P, F, Vertex...>>()
             ? Obstacle::inexpressible
             : known;
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace detail

inline namespace PARTICLEBENCH_TARGET {

// Whether the SIMD containers give this kernel packs. Only an update can find that a pack differs
// from its particles, so the answer is surest once the effect has played.
template <class P, class Emitter = NoEmitter, class Kernel>
bool runs_in_packs(const Kernel& /*kernel*/) {
  using Bound = detail::BoundKernel<P, Kernel, Emitter>;
  if constexpr (detail::KernelTakesPacks<P, Bound>) {
    return detail::obstacle_for<P, Bound>() == detail::Obstacle::none;
  } else {
    return false;
  }
}

// The same for both parts of an update_and_draw.
template <class P, class Emitter = NoEmitter, class Kernel, class Draw, class Vertices>
bool runs_in_packs(const Kernel& kernel, const Draw& draw, Vertices&& vertices) {
  using Writer = detail::BoundWriter<P, decltype(detail::writer_for(draw, vertices)), Emitter>;
  if constexpr (detail::WriterTakesPacks<P, Writer>) {
    return runs_in_packs<P, Emitter>(kernel) &&
           detail::obstacle_for<P, decltype(Writer::draw), typename Writer::Vertex>() ==
               detail::Obstacle::none;
  } else {
    return false;
  }
}

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench
