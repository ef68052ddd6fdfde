// Closes the gaps in a structure of arrays and keeps its order, a SIMD pack at a time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "particlebench/detail/simd_pack.hpp"
#include "particlebench/detail/soa_pages.hpp"

namespace particlebench::detail {

template <class T>
using SqueezeTag = hn::CappedTag<T, 8>;
inline constexpr std::size_t squeeze_lanes = hn::MaxLanes(SqueezeTag<float>{});

// For each mask, the lanes that it keeps. Highway 1.0's Compress is many times slower under GCC.
inline constexpr auto kept_lanes = [] {
  std::array<std::array<std::int32_t, squeeze_lanes>, std::size_t{1} << squeeze_lanes> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    std::size_t kept = 0;
    for (std::size_t rest = mask; rest != 0; rest &= rest - 1)
      table[mask][kept++] = std::countr_zero(rest);
  }
  return table;
}();

template <class T>
void squeeze(const T* from, std::uint64_t mask, T* to) {
  const SqueezeTag<T> tag;
  const auto lanes = hn::SetTableIndices(tag, kept_lanes[mask].data());
  hn::StoreU(hn::TableLookupLanes(hn::Load(tag, from), lanes), tag, to);
}

// Survivors gather here until they fill a page, because a squeezed pack may straddle two blocks.
template <class P>
class Survivors {
 public:
  std::size_t count() const { return count_; }

  void take(auto page, std::uint64_t live) {
    std::size_t count = count_;
    for (std::size_t first = 0; first < page_slots; first += squeeze_lanes) {
      const std::uint64_t bits = live >> first & low_bits(squeeze_lanes);
      for (std::size_t field = 0; field < Field::count; ++field)
        squeeze(&page.at(field, first), bits, &fields_[field][count]);
      squeeze(page.colours() + first, bits, &colours_[count]);
      count += static_cast<std::size_t>(std::popcount(bits));
    }
    count_ = count;
  }

  // Hands over the first 64, or all if there are fewer.
  void fill(auto page) {
    for (std::size_t field = 0; field < Field::count; ++field) {
      for (std::size_t block = 0; block < page_slots / block_slots; ++block)
        copy<block_slots>(&fields_[field][block * block_slots], page.line(field, block));
      copy<page_slots>(&fields_[field][page_slots], fields_[field].data());
    }
    copy<page_slots>(colours_.data(), page.colours());
    copy<page_slots>(&colours_[page_slots], colours_.data());
    count_ -= std::min(count_, page_slots);
  }

 private:
  using Scalar = typename P::Scalar;

  template <std::size_t Count, class T>
  static void copy(const T* from, T* to) {
    const PackTag<T> tag;
    for (std::size_t i = 0; i < Count; i += pack_lanes<T>)
      hn::Store(hn::Load(tag, from + i), tag, to + i);
  }

  alignas(64) std::array<std::array<Scalar, 2 * page_slots>, Field::count> fields_{};
  alignas(64) std::array<std::uint32_t, 2 * page_slots> colours_{};
  std::size_t count_ = 0;
};

template <class P>
[[gnu::noinline, gnu::flatten]] void compact_in_order(SoaPages<P>& pages) {
  Survivors<P> survivors;
  std::size_t filled = 0;
  const auto fill_next = [&] {
    pages.with_page(filled++, [&](auto page) { survivors.fill(page); });
  };
  const auto kept = [&] { return filled * page_slots + survivors.count(); };
  for (std::size_t index = 0; index * page_slots < pages.used(); ++index) {
    const std::uint64_t live = pages.live(index);
    pages.state(index).dead = 0;
    if constexpr (P::payload_words > 0) {
      std::size_t to = kept();
      for (std::uint64_t rest = live; rest != 0; rest &= rest - 1) {
        const std::size_t from =
            index * page_slots + static_cast<std::size_t>(std::countr_zero(rest));
        if (from != to) std::memcpy(pages.payload(to), pages.payload(from), sizeof(P::payload));
        ++to;
      }
    }
    pages.with_page(index, [&](auto page) { survivors.take(page, live); });
    if (survivors.count() >= page_slots) fill_next();
  }
  pages.truncate(kept());
  if (survivors.count() != 0) fill_next();
}

}  // namespace particlebench::detail
