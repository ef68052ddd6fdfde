// Makes a SIMD register look like a number, so that one kernel serves particles and packs.
#pragma once

// Highway takes AES and CLMUL to be part of SSE4 and AVX2, and falls back to SSSE3 without them.
#if (!defined(__AES__) || !defined(__PCLMUL__)) && !defined(HWY_DISABLE_PCLMUL_AES)
#define HWY_DISABLE_PCLMUL_AES
#endif
// Vectors of unknown size cannot be members of a struct.
#if (defined(__ARM_FEATURE_SVE) || defined(__riscv_vector)) && !defined(HWY_DISABLED_TARGETS)
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#include <hwy/highway.h>
#include <hwy/targets.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace particlebench {

// The instruction set that the SIMD containers were compiled for.
inline const char* simd_target_name() { return hwy::TargetName(HWY_STATIC_TARGET); }

namespace detail {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using PackTag = hn::CappedTag<T, 16>;

template <class T>
inline constexpr std::size_t pack_lanes = hn::MaxLanes(PackTag<T>{});

template <class T>
struct PackMask {
  friend PackMask operator&&(PackMask a, PackMask b) { return {hn::And(a.mask, b.mask)}; }
  friend PackMask operator||(PackMask a, PackMask b) { return {hn::Or(a.mask, b.mask)}; }
  friend PackMask operator!(PackMask a) { return {hn::Not(a.mask)}; }

  std::uint64_t bits() const {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(PackTag<T>{}, mask, bytes.data());
    if constexpr (pack_lanes<T> <= 8) return bytes[0];
    // Only x86 has 16 lanes, so the byte order is known.
    std::uint16_t both = 0;
    std::memcpy(&both, bytes.data(), sizeof both);
    return both;
  }

  hn::Mask<PackTag<T>> mask;
};

template <class T>
struct Pack {
  Pack(T number) : lanes(hn::Set(PackTag<T>{}, number)) {}  // implicit: kernels mix in constants
  explicit Pack(hn::Vec<PackTag<T>> vector) : lanes(vector) {}

  friend Pack operator+(Pack a, Pack b) { return Pack(hn::Add(a.lanes, b.lanes)); }
  friend Pack operator-(Pack a, Pack b) { return Pack(hn::Sub(a.lanes, b.lanes)); }
  friend Pack operator*(Pack a, Pack b) { return Pack(hn::Mul(a.lanes, b.lanes)); }
  friend Pack operator/(Pack a, Pack b) { return Pack(hn::Div(a.lanes, b.lanes)); }
  friend Pack operator>>(Pack a, int bits) { return Pack(hn::ShiftRightSame(a.lanes, bits)); }
  friend PackMask<T> operator<(Pack a, Pack b) { return {hn::Lt(a.lanes, b.lanes)}; }
  friend PackMask<T> operator>(Pack a, Pack b) { return b < a; }

  hn::Vec<PackTag<T>> lanes;
};

// A pack that writes through to its column. The compiler drops the load of one that goes unread,
// so a kernel pays only for the fields that it uses.
template <class T>
class ColumnPack : public Pack<T> {
 public:
  explicit ColumnPack(T* column) : Pack<T>(hn::Load(PackTag<T>{}, column)), column_(column) {}
  ColumnPack(const ColumnPack&) = default;

  ColumnPack& operator=(Pack<T> value) {
    this->lanes = value.lanes;
    hn::Store(value.lanes, PackTag<T>{}, column_);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): storing a value over itself is harmless
  ColumnPack& operator=(const ColumnPack& other) {
    *this = Pack<T>(other.lanes);
    return *this;
  }
  void operator+=(Pack<T> value) { *this = *this + value; }
  void operator-=(Pack<T> value) { *this = *this - value; }
  void operator*=(Pack<T> value) { *this = *this * value; }

 private:
  T* column_;
};

}  // namespace detail
}  // namespace particlebench
