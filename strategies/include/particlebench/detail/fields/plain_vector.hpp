// Arithmetic, component by component, for a listed struct of floats that has none of its own.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/fields/words.hpp"

namespace particlebench::detail {

constexpr bool is_whole_word(const Leaf& leaf) { return leaf.is_word(); }

template <class V>
concept PlainVector =
    std::is_aggregate_v<V> && is_made_of<V, float>() && row_bytes<V> < alignof(V) &&
    std::all_of(listed_leaves<V>.at, listed_leaves<V>.at + listed_leaves<V>.size, is_whole_word);

// An operand: the struct, or a number for all of its components.
template <class V>
class Components {
 public:
  template <std::same_as<V> Same>
  PARTICLEBENCH_INLINE Components(const Same& vector) {  // NOLINT(google-explicit-constructor)
    PARTICLEBENCH_UNROLL
    for (std::size_t i = 0; i < count; ++i)
      PARTICLEBENCH_MEMCPY(&parts_[i], reinterpret_cast<const std::byte*>(&vector) + i * word_bytes,
                           word_bytes);
  }

  template <class Number>
    requires std::is_arithmetic_v<Number>
  PARTICLEBENCH_INLINE Components(Number number) {  // NOLINT(google-explicit-constructor)
    PARTICLEBENCH_UNROLL
    for (float& part : parts_) part = static_cast<float>(number);
  }

  template <class Same>
  PARTICLEBENCH_INLINE Same with(const Components& other, auto combine) const {
    Same result{};
    write(result, other, combine);
    return result;
  }

  // Leaves what is not listed, such as padding, as it was.
  template <class Same>
  PARTICLEBENCH_INLINE void write(Same& result, const Components& other, auto combine) const {
    PARTICLEBENCH_UNROLL
    for (std::size_t word = 0; word < listed_words<Same>; ++word) {
      const std::size_t at = columns<Same>.at[word].in_struct;
      const float part = combine(parts_[at / word_bytes], other.parts_[at / word_bytes]);
      PARTICLEBENCH_MEMCPY(reinterpret_cast<std::byte*>(&result) + at, &part, word_bytes);
    }
  }

 private:
  static constexpr std::size_t count = sizeof(V) / word_bytes;
  float parts_[count == 0 ? 1 : count];
};

// Only a number: the product of two structs may be meant as a dot, cross or complex one.
template <class V>
struct Factor : Components<V> {
  template <class Number>
    requires std::is_arithmetic_v<Number>
  PARTICLEBENCH_INLINE Factor(Number number) : Components<V>(number) {}
};

// The left side of a compound assignment.
template <class V>
struct Assignee {
  template <std::same_as<V> Same>
  PARTICLEBENCH_INLINE Assignee(Same& vector) : target(vector) {}

  template <class Same>
  PARTICLEBENCH_INLINE Same& update(const Components<V>& other, auto combine) const {
    Components<V>(target).write(target, other, combine);
    return target;
  }

  V& target;
};

}  // namespace particlebench::detail
