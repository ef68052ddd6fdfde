// Input past these is refused before any measuring.
#pragma once

#include <cstdint>

namespace particlebench::bench::limits {

inline constexpr std::uint64_t cases = 10'000;
inline constexpr std::uint64_t sweeps = 100;
inline constexpr std::uint64_t frames = 100'000'000;
// Beyond this, adding dt to a float age would soon stop changing it.
inline constexpr std::uint64_t life_frames = 1'000'000;
inline constexpr std::uint64_t particle_bytes = 65536;
inline constexpr std::uint64_t live = 1'000'000'000;
inline constexpr std::uint64_t instances = 1'000;
inline constexpr double percent = 90;  // paused or hidden
inline constexpr std::uint64_t threads = 64;
inline constexpr std::uint64_t rounds = 100;
inline constexpr std::uint64_t label_bytes = 1'000;
inline constexpr double shortest_dt = 0.00001;
inline constexpr double longest_dt = 10;
inline constexpr double run_seconds = 7 * 86400;

}  // namespace particlebench::bench::limits
