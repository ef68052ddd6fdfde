// The block sizes that a size-class allocator may be given.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <array>
#include <cstdint>

#include "particlebench/detail/pools/class_lookup.hpp"

namespace particlebench {

inline constexpr auto default_size_classes = std::to_array<std::uint16_t>(
    {8,   16,  24,  32,  40,  48,  56,  64,  72,  80,  88,  96,  104, 112, 120, 128, 144,
     160, 176, 192, 208, 224, 240, 256, 288, 320, 384, 448, 512, 640, 768, 896, 1024});

// Fitted by hand to the objects of Oddworld: Stranger's Wrath. Its 116 and 156 serve only requests
// for 4-byte alignment.
inline constexpr auto strangers_wrath_size_classes = std::to_array<std::uint16_t>(
    {8, 16, 24, 32, 48, 64, 80, 96, 116, 128, 136, 156, 192, 224, 256, 272});

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
