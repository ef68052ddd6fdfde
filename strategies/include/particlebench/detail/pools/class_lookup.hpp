// The lookup from a request to its size class.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>

#include "particlebench/detail/base/exceptions.hpp"

namespace particlebench {

class SizeClassTable {
 public:
  static constexpr std::size_t max_classes = 64;
  static constexpr std::size_t max_block_bytes = 1024;
  static constexpr std::size_t max_alignment = 16;
  static constexpr std::size_t no_class = max_classes;

  explicit SizeClassTable(std::span<const std::uint16_t> sizes) {
    if (!valid(sizes)) {
      detail::throw_or_abort(std::invalid_argument(
          "size classes must be at most 64 rising multiples of 4, from 8 to 1024"));
    }
    std::copy(sizes.begin(), sizes.end(), sizes_.begin());
    for (std::size_t row = 0; row < lookup_.size(); ++row) {
      const std::size_t alignment = step << row;
      std::size_t index = 0;
      for (std::size_t steps = 0; steps < lookup_[row].size(); ++steps) {
        while (index < sizes.size() &&
               (sizes[index] < steps * step || sizes[index] % alignment != 0))
          ++index;
        lookup_[row][steps] = static_cast<std::uint8_t>(index < sizes.size() ? index : no_class);
      }
    }
  }

  // The smallest class that holds the request and keeps its alignment, or no_class.
  std::size_t class_for(std::size_t bytes, std::size_t alignment) const {
    assert(std::has_single_bit(alignment));
    if (bytes > max_block_bytes || alignment > max_alignment) [[unlikely]] {
      return no_class;
    }
    return lookup_[alignment / 8][(bytes + step - 1) / step];
  }

  std::size_t block_bytes(std::size_t size_class) const { return sizes_[size_class]; }

 private:
  static constexpr std::size_t step = 4;

  static bool valid(std::span<const std::uint16_t> sizes) {
    std::size_t previous = step;
    for (const std::size_t size : sizes) {
      if (size <= previous || size > max_block_bytes || size % step != 0) return false;
      previous = size;
    }
    return sizes.size() <= max_classes;
  }

  std::array<std::uint16_t, max_classes + 1> sizes_{};  // 0 for no_class
  // One row each for alignments up to 4, 8 and 16.
  std::array<std::array<std::uint8_t, max_block_bytes / step + 1>, 3> lookup_{};
};

}  // namespace particlebench
