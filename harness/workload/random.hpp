// The project's own generator and distributions: the standard ones differ between libraries, and
// every platform must see the same stream.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include "particlebench/bench/checksum.hpp"

namespace particlebench::bench {

// SplitMix64.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(mix(fold(seed, stream))) {}

  std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15); }

  // For a bound under 2^32.
  std::uint32_t below(std::uint64_t bound) {
    return static_cast<std::uint32_t>((next() >> 32) * bound >> 32);
  }

  // From 0 up to, and never reaching, 1.
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  double between(double low, double high) { return low + (high - low) * unit(); }

  double exponential(double mean) { return -mean * logarithm(1 - unit()); }

  void shuffle(auto& items) {
    for (std::size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

 private:
  // std::log may round differently from one C library to the next.
  static double logarithm(double value) {
    int exponent = 0;
    const double mantissa = 2 * std::frexp(value, &exponent);
    const double z = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int odd = 25; odd > 0; odd -= 2) series = series * z * z + 1.0 / odd;
    return 2 * z * series + (exponent - 1) * 0.6931471805599453;
  }

  std::uint64_t state_;
};

}  // namespace particlebench::bench
