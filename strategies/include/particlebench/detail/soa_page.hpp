// A page of a structure of arrays: 64 particles, so that one machine word says which are dead.
// Colour and payload lie apart from the other fields, where a pass that ignores them never loads
// them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace particlebench::detail {

inline constexpr std::size_t block_slots = 16;  // a cache line of one field
inline constexpr std::size_t page_slots = 64;

// The lowest `count` bits, for a count from 1 to 64.
constexpr std::uint64_t low_bits(std::size_t count) { return ~std::uint64_t{0} >> (64 - count); }

// In the order that an Euler step reads them, which the hardware prefetcher needs.
struct Field {
  enum : std::uint8_t { x, vx, y, vy, z, vz, age, lifespan, count };
};

// All the fields of 16 particles, then of the next 16. It needs no minimum size.
struct BlockLayout {
  static constexpr std::size_t field_stride = block_slots;
  static constexpr std::size_t block_stride = Field::count * block_slots;
};

// A column for each field. Eight streams come from main memory faster than one.
struct ColumnLayout {
  static constexpr std::size_t column_slots = 4096;
  // Staggered, so that the columns neither share cache sets nor alias at 4 KB.
  static constexpr std::size_t field_stride = column_slots + 5 * block_slots;
  static constexpr std::size_t block_stride = block_slots;
};

template <class P>
inline constexpr std::size_t cold_page_bytes = page_slots * (1 + P::payload_words) * 4;

// The strides are constants, so a pass needs one pointer for all eight fields.
template <class P, class Layout>
struct SoaPage {
  using Scalar = typename P::Scalar;

  Scalar* line(std::size_t field, std::size_t block) const {
    return hot + block * Layout::block_stride + field * Layout::field_stride;
  }

  Scalar& at(std::size_t field, std::size_t slot) const {
    return (line(0, slot / block_slots) + slot % block_slots)[field * Layout::field_stride];
  }

  std::uint32_t* colours() const { return reinterpret_cast<std::uint32_t*>(cold); }

  // A row for each particle, so that moving one is a single copy.
  Scalar* payload(std::size_t slot) const {
    return reinterpret_cast<Scalar*>(colours() + page_slots) + slot * P::payload_words;
  }

  P load(std::size_t slot) const { return load(slot / block_slots, slot % block_slots); }

  P load(std::size_t block, std::size_t lane) const {
    const std::size_t slot = block * block_slots + lane;
    const auto get = [&](std::size_t field) { return line(field, block)[lane]; };
    P p;
    p.x = get(Field::x), p.y = get(Field::y), p.z = get(Field::z);
    p.vx = get(Field::vx), p.vy = get(Field::vy), p.vz = get(Field::vz);
    p.age = get(Field::age), p.lifespan = get(Field::lifespan);
    p.colour = colours()[slot];
    if constexpr (P::payload_words > 0) std::memcpy(&p.payload, payload(slot), sizeof p.payload);
    return p;
  }

  void store(std::size_t slot, const P& p) const {
    at(Field::x, slot) = p.x, at(Field::y, slot) = p.y, at(Field::z, slot) = p.z;
    at(Field::vx, slot) = p.vx, at(Field::vy, slot) = p.vy, at(Field::vz, slot) = p.vz;
    at(Field::age, slot) = p.age, at(Field::lifespan, slot) = p.lifespan;
    colours()[slot] = p.colour;
    if constexpr (P::payload_words > 0) std::memcpy(payload(slot), &p.payload, sizeof p.payload);
  }

  // Block by block, which keeps the address arithmetic out of the inner loop.
  void for_each(std::uint64_t live, auto& visit) const {
    for (std::size_t block = 0; live != 0; ++block, live >>= block_slots) {
      for (std::uint64_t lanes = live & low_bits(block_slots); lanes != 0; lanes &= lanes - 1) {
        const P particle = load(block, static_cast<std::size_t>(std::countr_zero(lanes)));
        visit(particle);
      }
    }
  }

  Scalar* hot;
  std::byte* cold;
};

}  // namespace particlebench::detail
