// Why a kernel or draw has no packs, and what a benchmark needs to know of that.
#pragma once

#include <atomic>
#include <cstdint>

namespace particlebench::detail {

enum class Obstacle : std::uint8_t { none, inexpressible, side_effects, differs };

inline constexpr const char* inexpressible_advice =
    "it uses a field in an `if` or `?:`, or after a plain bool and && or ||. Use pb::select, and "
    "put "
    "the field first. Or it converts a constant to a field's type: give it that type";

// Of any kernel or draw in the program.
inline constinit std::atomic<Obstacle> latest_obstacle = Obstacle::none;

// A benchmark that has proved its work by other means clears this, to time the steady state.
inline bool compares_closely_at_first = true;

}  // namespace particlebench::detail
