#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace particlebench::bench {

// The SplitMix64 finaliser: each input bit flips about half of the output bits.
constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

constexpr std::uint64_t fold(std::uint64_t checksum, std::uint64_t value) {
  return mix(checksum + 0x9e3779b97f4a7c15) ^ value;
}

// Covers every byte. A sum of these does not depend on the particles' order.
template <class P>
std::uint64_t hash_particle(const P& particle) {
  std::uint64_t hash = 0;
  for (const std::uint32_t word :
       std::bit_cast<std::array<std::uint32_t, sizeof(P) / 4>>(particle)) {
    hash = std::rotl((hash ^ word) * 0x9e3779b97f4a7c15, 29);
  }
  return mix(hash + 1);
}

}  // namespace particlebench::bench
