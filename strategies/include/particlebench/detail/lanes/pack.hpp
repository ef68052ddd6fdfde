// A pack is a value: one number for each of several particles. It converts as the number would.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "particlebench/detail/fields/operands.hpp"
#include "particlebench/detail/fields/words.hpp"
#include "particlebench/detail/lanes/target.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

using Unsigneds = Register<std::uint32_t>;

inline constexpr std::size_t register_bytes = pack_lanes * word_bytes;
static_assert(sizeof(Floats) == register_bytes && sizeof(Conditions) == register_bytes);

PARTICLEBENCH_INLINE const std::byte* bytes_of(const auto& object) {
  return reinterpret_cast<const std::byte*>(&object);
}

PARTICLEBENCH_INLINE Unsigneds load_bits(const void* from) {
  Unsigneds bits;
  PARTICLEBENCH_COPY_REGISTER(&bits, from);
  return bits;
}

// The reverse of bit_for_each_lane.
PARTICLEBENCH_INLINE Conditions lanes_of_bits(std::uint64_t bits) {
  static constexpr std::uint32_t bit_of_lane[]{1,   2,   4,    8,    16,   32,   64,    128,
                                               256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  const Unsigneds each = load_bits(bit_of_lane);
  return (each & static_cast<std::uint32_t>(bits)) == each;
}

// What a lane holds for a T. A narrow integer is widened, and true is all ones.
template <class T>
using Held = std::conditional_t<FitsLane<T> && !Word<T>, std::int32_t, T>;

// A type with no register, such as the double in `p.x * 0.5`, is worked on lane by lane.
template <class T>
struct LanesOf : std::type_identity<Table<T, pack_lanes>> {};
template <FitsLane T>
struct LanesOf<T> {
  using type = Register<Held<T>>;
};

template <class T>
using Lanes = typename LanesOf<T>::type;

// While the right side of && or || runs: the lanes in which a lone particle would run it. Only
// those take assignments. The optimiser removes all of this from a kernel that it can see whole.
// Each shared library may have its own, since it is null whenever no kernel is running.
inline constinit thread_local const Conditions* active_lanes = nullptr;

// Not 0 once a kernel has asked of its pack what a pack cannot do. The pass then drops that pack,
// and runs its particles one at a time. Until then, these are the lanes whose values are wrong.
inline constinit thread_local std::uint32_t spoilt_lanes = 0;

inline constexpr std::uint64_t all_lanes = low_bits(pack_lanes);

// The lanes that hold just what their lone particles would at this point in the kernel.
PARTICLEBENCH_INLINE std::uint64_t faithful_lanes() {
  return (active_lanes == nullptr ? all_lanes : bit_for_each_lane(*active_lanes)) & ~spoilt_lanes;
}

// For `if`, or a plain bool left of &&. From here the kernel takes the branches of one real
// particle, so it ends when that would, and follows no pointer that it would not.
PARTICLEBENCH_INLINE bool follow_one_lane(const Conditions& truth) {
  const std::uint64_t faithful = faithful_lanes();
  const std::uint64_t leader = faithful & (0 - faithful);
  spoilt_lanes = ~static_cast<std::uint32_t>(leader) | 1U << 31;
  return (bit_for_each_lane(truth) & leader) != 0;
}

// The state of a && or || whose left side is a pack. It lasts to the end of the expression.
struct ShortCircuit {
  Conditions active;  // first, so that active_lanes leads to the rest
  Conditions left;
  const Conditions* outer;
};

template <class T, Numeric A>
PARTICLEBENCH_INLINE Lanes<T> lanes_as(const A& operand);

// The left operand of && (GoesOn true) or ||. It is made before the right side is evaluated, and
// narrows the active lanes. Packs derive from it only so that it is a better match than their bool.
template <bool GoesOn>
struct LeftOperand : std::conditional_t<GoesOn, LeftOperand<false>, Unset> {
  LeftOperand() = default;

  template <AnyPack A>
  PARTICLEBENCH_INLINE LeftOperand(const A& left, ShortCircuit&& state = ShortCircuit()) {
    state.left = lanes_as<bool>(left);
    state.active = GoesOn ? state.left : ~state.left;
    state.outer = active_lanes;
    if (state.outer != nullptr) state.active = state.active & *state.outer;
    active_lanes = &state.active;
  }
};

// A pack of bools. Its name is the compiler's message for `bool alive =` or `-> bool` on one.
struct Conditions_need_auto_in_place_of_bool  // NOLINT(readability-identifier-naming)
    : LeftOperand<true> {
  using Mask = Conditions_need_auto_in_place_of_bool;
  using Lone = bool;

  Conditions_need_auto_in_place_of_bool() = default;
  Conditions_need_auto_in_place_of_bool(const Mask&) = default;
  PARTICLEBENCH_INLINE explicit Conditions_need_auto_in_place_of_bool(Conditions value)
      : lanes(value) {}
  PARTICLEBENCH_INLINE Conditions_need_auto_in_place_of_bool(std::same_as<bool> auto value)
      : lanes(splat<std::int32_t>(value ? -1 : 0)) {}

  PARTICLEBENCH_INLINE explicit operator bool() const { return follow_one_lane(lanes); }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a value over itself is harmless
  PARTICLEBENCH_INLINE Mask& operator=(const Mask& other) {
    lanes = active_lanes == nullptr ? other.lanes
                                    : PARTICLEBENCH_BLEND(*active_lanes, other.lanes, lanes);
    return *this;
  }

  Conditions lanes;
};
using Mask = Conditions_need_auto_in_place_of_bool;

template <Numeric A>
PARTICLEBENCH_INLINE Lone<A> lane_of(const A& operand, std::size_t lane) {
  if constexpr (!AnyPack<A>) {
    return operand;
  } else {
    Held<Lone<A>> number;
    std::memcpy(&number, bytes_of(operand.lanes) + lane * sizeof number, sizeof number);
    return static_cast<Lone<A>>(number);
  }
}

// The lanes that hold make(0), make(1) and so on.
template <class T>
PARTICLEBENCH_INLINE Lanes<T> make_lanes(auto make) {
  Held<T> numbers[pack_lanes];
  for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
    if constexpr (std::same_as<T, bool>) {
      numbers[lane] = make(lane) ? -1 : 0;
    } else {
      numbers[lane] = static_cast<T>(make(lane));  // NOLINT(bugprone-signed-char-misuse)
    }
  }
  Lanes<T> lanes;
  std::memcpy(static_cast<void*>(&lanes), numbers, sizeof lanes);
  return lanes;
}

// static_cast<T> of each lane.
template <class T, Numeric A>
PARTICLEBENCH_INLINE Lanes<T> lanes_as(const A& operand) {
  using From = Lone<A>;
  if constexpr (!AnyPack<A> && FitsLane<T> && !std::same_as<T, bool>) {
    return splat<Held<T>>(static_cast<T>(operand));
  } else if constexpr (AnyPack<A> && std::same_as<From, T>) {
    return operand.lanes;
  } else if constexpr (std::same_as<A, Mask> && FitsLane<T>) {
    return PARTICLEBENCH_REINTERPRET(
        Held<T>, operand.lanes & PARTICLEBENCH_REINTERPRET(std::int32_t, splat<Held<T>>(1)));
  } else if constexpr (AnyPack<A> && FitsLane<From> && std::same_as<T, bool>) {
    return operand.lanes != splat<Held<From>>(0);
  } else if constexpr (AnyPack<A> && FitsLane<From> && Word<T>) {
    return PARTICLEBENCH_CONVERT(T, operand.lanes);
  } else if constexpr (AnyPack<A> && FitsLane<From> && FitsLane<T>) {
    constexpr short spare = 32 - 8 * sizeof(T);
    const Conditions whole = PARTICLEBENCH_CONVERT(std::int32_t, operand.lanes);
    if constexpr (std::is_unsigned_v<T>) return whole & std::int32_t{~0U >> spare};
    return PARTICLEBENCH_REINTERPRET(std::int32_t, PARTICLEBENCH_REINTERPRET(std::uint32_t, whole)
                                                       << spare) >>
           spare;
  } else {
    return make_lanes<T>([&](std::size_t lane) { return lane_of(operand, lane); });
  }
}

template <class T>
PARTICLEBENCH_INLINE Lanes<T> blend_lanes(const Conditions& condition, const Lanes<T>& yes,
                                          const Lanes<T>& no) {
  if constexpr (FitsLane<T>) {
    return PARTICLEBENCH_BLEND(condition, yes, no);
  } else {
    const Mask mask(condition);
    return make_lanes<T>([&](std::size_t i) { return lane_of(mask, i) ? yes.at[i] : no.at[i]; });
  }
}

template <class T>
struct Pack : LeftOperand<true> {
  using Lone = T;

  Pack() = default;
  Pack(const Pack&) = default;
  PARTICLEBENCH_INLINE explicit Pack(Lanes<T> value) : lanes(value) {}

  // `flag ? p.level : 0.5F` comes here too, where a lone particle would convert the field instead.
  template <Numeric A>
  PARTICLEBENCH_INLINE Pack(A operand) : lanes(lanes_as<T>(operand)) {
    if constexpr (!AnyPack<A> && !std::same_as<LaneType<std::common_type_t<T, A>>, T>)
      spoilt_lanes = ~0U;
  }

  PARTICLEBENCH_INLINE explicit operator bool() const {
    return follow_one_lane(lanes_as<bool>(*this));
  }

  template <Numeric A>
    requires(!AnyPack<A>)
  PARTICLEBENCH_INLINE Pack& operator=(A operand) {
    return *this = Pack(lanes_as<T>(operand));
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a value over itself is harmless
  PARTICLEBENCH_INLINE Pack& operator=(const Pack& other) {
    if (active_lanes == nullptr) [[likely]] {
      lanes = other.lanes;
    } else {
      lanes = blend_lanes<T>(*active_lanes, other.lanes, lanes);
    }
    return *this;
  }

  Lanes<T> lanes;
};

template <class T>
using PackOf = std::conditional_t<std::same_as<T, bool>, Mask, Pack<T>>;

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail

// The limits of the number, which converts to a pack wherever one is wanted.
template <class T>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): they are our own types
class std::numeric_limits<particlebench::detail::Pack<T>> : public std::numeric_limits<T> {};
template <>
class std::numeric_limits<particlebench::detail::Mask> : public std::numeric_limits<bool> {};
