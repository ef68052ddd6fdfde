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
using Held = std::conditional_t<FitsLane<T> && !Word<Number<T>>, std::int32_t, Number<T>>;

// A type with no register, such as the double in `p.x * 0.5`, is worked on lane by lane.
template <class T>
struct LanesOf : std::type_identity<Table<T, pack_lanes>> {};
template <FitsLane T>
struct LanesOf<T> {
  using type = Register<Held<T>>;
};

template <class T>
using Lanes = typename LanesOf<T>::type;

inline constexpr std::uint64_t all_lanes = low_bits(pack_lanes);

// While a kernel or draw runs: which lanes of its pack hold no particle, which for_each_if and
// Bounds must leave out. They start as copies of a particle, so that they are safe to compute with.
// The optimiser removes all of this from a kernel that uses neither.
class RunningPack {
 public:
  PARTICLEBENCH_INLINE explicit RunningPack(std::uint64_t live) : outer_(now) {
    now = static_cast<State>(all_lanes & ~live);
  }
  RunningPack(const RunningPack&) = delete;
  PARTICLEBENCH_INLINE ~RunningPack() { now = outer_; }

  PARTICLEBENCH_INLINE static std::uint64_t empty() { return bits() & all_lanes; }

  // The empty lanes that for_each_if has left out, and that are copies no longer.
  PARTICLEBENCH_INLINE static std::uint64_t skipped() { return bits() >> pack_lanes; }

  // Returns the others among `lanes`.
  PARTICLEBENCH_INLINE static std::uint64_t skip_empty(std::uint64_t lanes) {
    now = static_cast<State>(bits() | (lanes & empty()) << pack_lanes);
    return lanes & ~empty();
  }

 private:
  // A type of its own, so that it aliases nothing in the kernel.
  enum class State : std::uint32_t {};

  PARTICLEBENCH_INLINE static std::uint64_t bits() { return static_cast<std::uint64_t>(now); }

  static inline constinit thread_local State now{};
  State outer_;
};

struct NoPlainNumber {
  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  explicit operator T() const {
    explain<std::same_as<T, bool> ? Refusal::branch : Refusal::cast>();
    return {};
  }
};

// A pack of bools. Its name is the compiler's message for `bool alive =` or `-> bool` on one.
struct Conditions_need_auto_in_place_of_bool  // NOLINT(readability-identifier-naming)
    : NoPlainNumber {
  using Lone = bool;

  Conditions_need_auto_in_place_of_bool() = default;
  PARTICLEBENCH_INLINE explicit Conditions_need_auto_in_place_of_bool(Conditions value)
      : lanes(value) {}

  template <Numeric A>
    requires NoPack<A>
  PARTICLEBENCH_INLINE Conditions_need_auto_in_place_of_bool(A value)
      : lanes(splat<std::int32_t>(value ? -1 : 0)) {
    if constexpr (!std::same_as<A, bool>) explain<refusal<Refusal::conversion, A>>();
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
    PARTICLEBENCH_MEMCPY(&number, bytes_of(operand.lanes) + lane * sizeof number, sizeof number);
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
      numbers[lane] = static_cast<Number<T>>(make(lane));  // NOLINT(bugprone-signed-char-misuse)
    }
  }
  Lanes<T> lanes;
  PARTICLEBENCH_MEMCPY(static_cast<void*>(&lanes), numbers, sizeof lanes);
  return lanes;
}

template <class T>
struct Pack;

// static_cast<T> of each lane.
template <class T, Numeric A>
PARTICLEBENCH_INLINE Lanes<T> lanes_as(const A& operand) {
  using From = Lone<A>;
  if constexpr (std::is_enum_v<T> && FitsLane<T>) {
    return lanes_as<Number<T>>(operand);
  } else if constexpr (AnyPack<A> && std::is_enum_v<From> && FitsLane<From>) {
    return lanes_as<T>(Pack<Number<From>>(operand.lanes));
  } else if constexpr (!AnyPack<A> && FitsLane<T> && !std::same_as<T, bool>) {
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

// Whether `flag ? a : b` on one particle's T and A would give a T.
template <class T, class A>
concept Absorbs = std::same_as<LaneType<std::common_type_t<T, Lone<A>>>, T>;

template <class T>
struct Pack : NoPlainNumber {
  using Lone = T;

  Pack() = default;
  PARTICLEBENCH_INLINE explicit Pack(Lanes<T> value) : lanes(value) {}

  // `?:` converts with this, and so may do only what it would for one particle. A cast may do more.
  template <Numeric A>
  PARTICLEBENCH_INLINE explicit(!Absorbs<T, A>) Pack(A operand) : lanes(lanes_as<T>(operand)) {}

  template <Numeric A, class... None>
    requires(NoPack<A> && !Absorbs<T, A> && sizeof...(None) == 0)
  Pack(A /*operand*/, None... /*so that a cast prefers the other*/) {
    explain<refusal<Refusal::conversion, A>>();
  }

  template <Numeric A>
  PARTICLEBENCH_INLINE Pack& operator=(const A& operand) {
    lanes = lanes_as<T>(operand);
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
