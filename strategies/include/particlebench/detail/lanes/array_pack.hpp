// A pack of arrays is an array of packs that gives out no pointer.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <type_traits>

#include "particlebench/detail/lanes/leaf_lanes.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <class S>
struct StructPack;
template <class Array>
struct ArrayPack;

template <class T>
using Widened = std::conditional_t<FitsLane<LaneType<T>>, PackOf<LaneType<T>>,
                                   std::conditional_t<FixedArray<T>, ArrayPack<T>, StructPack<T>>>;

PARTICLEBENCH_ALLOW_OFFSETOF
struct InPacks {
  static constexpr std::size_t lanes = pack_lanes;
  template <class T>
  using Of = Widened<std::remove_cv_t<T>>;

  template <class S>
  static constexpr std::size_t unlisted_at(std::size_t /*offset*/, std::size_t index) {
    if constexpr (unlisted_pieces<S>.size == 0) {
      return 0;
    } else {
      return PARTICLEBENCH_OFFSETOF(StructPack<S>, unlisted_words) + index * sizeof(Pack<float>);
    }
  }
};
PARTICLEBENCH_RESTORE_WARNINGS

// A number in braces converts as in an assignment. The same code on one particle rules out
// narrowing.
template <class T>
struct BracedNumber : Widened<T> {
  BracedNumber() = default;
  template <Numeric A>
  PARTICLEBENCH_INLINE BracedNumber(const A& number) : Widened<T>(lanes_as<LaneType<T>>(number)) {}
};

// What initialises a T among braces.
template <class T>
using Braced = std::conditional_t<FitsLane<LaneType<T>>, BracedNumber<T>, Widened<T>>;

template <class Array>
struct ArrayPack {
  using Lone = Array;
  using Element = typename ElementOf<Array>::type;
  static constexpr std::size_t length = sizeof(Array) / sizeof(Element);
  static constexpr bool decays = std::is_array_v<Array>;

  ArrayPack() = default;
  ArrayPack& operator=(const ArrayPack&) = default;

  // `auto copy = p.array` is a pointer for one particle. Only its struct may copy it.
  explicit(decays) ArrayPack(const ArrayPack&) = default;
  template <std::same_as<ArrayPack> Same>
  ArrayPack(const Same& /*other*/) {
    explain<refusal<Refusal::address, Same>>();
  }

  template <std::same_as<Array> Same>
  PARTICLEBENCH_INLINE ArrayPack(const Same& lone) {
    EachLeaf<leaves<Array, InPacks>>::spread(bytes_of(lone), this);
  }

  PARTICLEBENCH_INLINE ArrayPack(std::initializer_list<Braced<Element>> given) {
    assign(given.begin(), given.size());
  }

  // For std::array's second pair of braces.
  template <std::size_t Count>
    requires(!decays)
  PARTICLEBENCH_INLINE ArrayPack(const Braced<Element> (&given)[Count]) {
    assign(given, Count);
  }

  template <class T>
  operator T*() const {
    explain<refusal<Refusal::address, T>>();
    return nullptr;
  }
  Widened<Element>* data() const { return *this; }

  template <class Index>
  PARTICLEBENCH_INLINE const auto& operator[]([[maybe_unused]] Index index) const {
    if constexpr (AnyPack<Index>) {
      explain<refusal<Refusal::index, Index>>();
      return elements[0];
    } else {
      return elements[index];
    }
  }
  PARTICLEBENCH_INLINE auto& operator[](auto index) {
    return const_cast<Widened<Element>&>(static_cast<const ArrayPack&>(*this)[index]);
  }

  static constexpr std::size_t size() { return length; }
  PARTICLEBENCH_INLINE auto begin() { return std::span(elements).begin(); }
  PARTICLEBENCH_INLINE auto begin() const { return std::span(elements).begin(); }
  PARTICLEBENCH_INLINE auto end() { return std::span(elements).end(); }
  PARTICLEBENCH_INLINE auto end() const { return std::span(elements).end(); }

  Widened<Element> elements[length];

 private:
  PARTICLEBENCH_INLINE void assign(const Braced<Element>* given, std::size_t count) {
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < length; ++i) {
      elements[i] = {};
      if (i < count) elements[i] = static_cast<const Widened<Element>&>(given[i]);
    }
  }
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
