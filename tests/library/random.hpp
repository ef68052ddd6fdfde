// SplitMix64. The standard distributions differ between libraries, and the golden checksum may not.
#pragma once

#include <cstddef>
#include <cstdint>

namespace particlebench::test {

constexpr std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::size_t below(std::size_t limit) {
    state_ += 0x9e3779b97f4a7c15;
    return static_cast<std::size_t>(mix(state_) % limit);
  }

  std::int32_t between(std::int32_t low, std::int32_t high) {
    return low + static_cast<std::int32_t>(below(static_cast<std::size_t>(high - low) + 1));
  }

 private:
  std::uint64_t state_;
};

}  // namespace particlebench::test
