// Tells a difference in rounding from a difference in meaning.
#pragma once

#include <algorithm>
#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "particlebench/detail/fields/field_list.hpp"

namespace particlebench::detail {

inline constexpr std::uint32_t rounding_trials = 24;

// While one exists, this thread rounds in another direction.
class OtherRounding {
 public:
  static constexpr std::uint32_t modes = 3;

#ifdef FE_UPWARD
  explicit OtherRounding(std::uint32_t trial) {
    constexpr int directions[modes]{FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    std::fesetround(directions[trial % modes]);
  }
  OtherRounding(const OtherRounding&) = delete;
  ~OtherRounding() { std::fesetround(usual_); }

 private:
  int usual_ = std::fegetround();
#else
  explicit OtherRounding(std::uint32_t /*trial*/) {}
#endif
};

// A factor that moves a float by a few of its last bits, up or down at random.
inline float nudge_for(std::uint32_t trial, std::size_t field) {
  const std::uint32_t mixed =
      (trial * 0x9e3779b9U ^ static_cast<std::uint32_t>(field) * 0x85ebca6bU) * 0x7feb352dU;
  return mixed >> 31 == 0 ? 1 + 0x1p-21F : 1 - 0x1p-21F;
}

// Stand for infinity and NaN, which -ffast-math cannot compare.
inline constexpr double beyond_floats = 1e39;
inline constexpr double no_number = 1e99;

inline double number_at(const std::byte* lane, Holds holds) {
  std::uint32_t bits = 0;
  PARTICLEBENCH_MEMCPY(&bits, lane, word_bytes);
  if (holds == Holds::truth) return bits != 0 ? 1 : 0;
  if (holds == Holds::unsigned_number) return bits;
  if (holds == Holds::signed_number) return static_cast<std::int32_t>(bits);
  if (bits << 1 > 0xff000000) return no_number;
  if (bits << 1 == 0xff000000) return bits >> 31 == 0 ? beyond_floats : -beyond_floats;
  return static_cast<double>(PARTICLEBENCH_BIT_CAST(float, bits));
}

inline double printable(double number) {
  if (number == no_number) return std::numeric_limits<double>::quiet_NaN();
  return number >= beyond_floats || number <= -beyond_floats ? number * 1e300 : number;
}

// The least and the greatest that a result has been.
class Spread {
 public:
  explicit Spread(double first) : low_(first), high_(first) {}

  void add(double number) {
    low_ = std::min(low_, number);
    high_ = std::max(high_, number);
  }

  // Floats need only come near: within 16 of their last bits, or a few times their spread.
  bool meets(const Spread& other, Holds holds) const {
    const double gap = std::max(low_ - other.high_, other.low_ - high_);
    if (holds != Holds::real) return gap <= 0;
    const double spread = high_ - low_ + (other.high_ - other.low_);
    return gap <= 4 * spread + 0x1p-19 * std::max(high_, -low_) + 0x1p-126;
  }

 private:
  double low_;
  double high_;
};

}  // namespace particlebench::detail
