// Hashes what a user's struct means, and not its padding or its pointers, which differ from one
// worker to the next.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "particlebench/bench/checksum.hpp"
#include "particlebench/bench/measuring.hpp"
#include "particlebench/bench/simulation.hpp"
#include "particlebench/detail/base/exceptions.hpp"
#include "particlebench/fields.hpp"

namespace particlebench::bench {
namespace probing {

enum class Wanted : std::uint8_t { values, floats };

template <class T, Wanted What>
void mark(unsigned char* bytes);

// Stands for one innermost member in a struct's braces, and gives it all ones if it is wanted.
template <Wanted What>
struct Member {
  template <class T>
    requires(!std::is_aggregate_v<T>)
  PARTICLEBENCH_NOINLINE operator T() const {
    detail::Blank<T> blank;
    std::memset(blank.bytes(), 0, sizeof(T));
    mark<T, What>(reinterpret_cast<unsigned char*>(blank.bytes()));
    return blank.value;
  }
};

template <class T, std::size_t... Index>
constexpr bool takes(std::index_sequence<Index...> /*members*/) {
  return requires { T{(static_cast<void>(Index), Member<Wanted::values>{})...}; };
}

// Too few may be refused as well, for a member with no default, so count down from the most.
template <class T, std::size_t Low = 1, std::size_t High = sizeof(T) + 16>
constexpr std::size_t most_members() {
  if constexpr (Low == High) {
    return takes<T>(std::make_index_sequence<Low>{}) ? Low : 0;
  } else if constexpr (std::is_default_constructible_v<T>) {
    constexpr std::size_t middle = (Low + High + 1) / 2;
    if constexpr (takes<T>(std::make_index_sequence<middle>{})) {
      return most_members<T, middle, High>();
    } else {
      return most_members<T, Low, middle - 1>();
    }
  } else if constexpr (constexpr std::size_t found = most_members<T, (Low + High + 1) / 2, High>();
                       found != 0) {
    return found;
  } else {
    return most_members<T, Low, (Low + High + 1) / 2 - 1>();
  }
}

// Sets the wanted bits among a T's bytes, which start as zeros.
template <class T, Wanted What>
void mark(unsigned char* bytes) {
  if constexpr (std::is_aggregate_v<T>) {
    [bytes]<std::size_t... Index>(std::index_sequence<Index...>) {
      PARTICLEBENCH_IGNORE_WARNING("-Wmissing-braces")
      ::new (bytes) T{(static_cast<void>(Index), Member<What>{})...};
      PARTICLEBENCH_RESTORE_WARNINGS
    }(std::make_index_sequence<most_members<T>()>{});
  } else if constexpr (What == Wanted::floats) {
    if constexpr (detail::is_made_of<T, float>()) mark<T, Wanted::values>(bytes);
  } else if constexpr (std::is_same_v<T, bool>) {
    *bytes = 1;
  } else if constexpr (std::is_enum_v<T> || (std::is_arithmetic_v<T> && sizeof(T) <= 8)) {
    std::memset(bytes, 0xff, sizeof(T));
  } else if constexpr (detail::Listed<T>) {
    for (const detail::Leaf& leaf : detail::listed_leaves<T>.at) {
      if (leaf.holds != detail::Holds::unlisted_bytes)
        std::memset(bytes + leaf.offset, 0xff, leaf.bytes);
    }
  } else if constexpr (std::is_class_v<T>) {
    // A class with constructors hides its members, and only some compilers tell its padding.
#ifdef PARTICLEBENCH_CLEAR_PADDING
    std::memset(bytes, 0xff, sizeof(T));
    PARTICLEBENCH_CLEAR_PADDING(reinterpret_cast<T*>(bytes));
#else
    // One that is too loosely aligned for a pointer is a vector, a colour or the like.
    if (alignof(T) < alignof(void*) && !std::is_empty_v<T>) std::memset(bytes, 0xff, sizeof(T));
#endif
  }
}

}  // namespace probing

template <class T>
class ValueHash {
#ifndef PARTICLEBENCH_CLEAR_PADDING
  static_assert(!std::is_class_v<T> || std::is_aggregate_v<T> || detail::Listed<T>,
                "this compiler cannot see the members of a particle or vertex that has a "
                "constructor, so its work cannot be compared. Add PARTICLEBENCH_FIELDS(YourStruct, "
                "its, fields)");
#endif

 public:
  ValueHash() : values_(mask<probing::Wanted::values>()), floats_(mask<probing::Wanted::floats>()) {
    if (values_ == Words{})
      detail::abort_with(
          "the model's particle or vertex has no number that can be compared. Add a "
          "float or an integer, or a PARTICLEBENCH_FIELDS line for each of its structs");
  }

  std::uint64_t operator()(const T& object) const {
    Words words{};
    std::memcpy(words.data(), static_cast<const void*>(&object), sizeof(T));
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] &= values_[i];
      // Which NaN an operation gives depends on the order of its operands.
      if (floats_[i] == ~0U && (words[i] & 0x7fffffff) > 0x7f800000) words[i] = 0x7fc00000;
    }
    return hash_particle(words);
  }

  const std::uint32_t* values() const { return values_.data(); }
  const std::uint32_t* floats() const { return floats_.data(); }

 private:
  using Words = std::array<std::uint32_t, (sizeof(T) + 3) / 4>;

  template <probing::Wanted What>
  PARTICLEBENCH_NOINLINE static Words mask() {
    alignas(T) unsigned char bytes[sizeof(Words)]{};
    // Through a pointer that the optimiser cannot follow, or it would drop the zeros as dead.
    void (*volatile const mark)(unsigned char*) = probing::mark<T, What>;
    mark(bytes);
    Words words;
    std::memcpy(words.data(), bytes, sizeof words);
    return words;
  }

  Words values_;
  Words floats_;
};

template <class T>
VertexLayout layout_of() {
  static const ValueHash<T> masks;
  static std::array<std::size_t, (sizeof(T) + 3) / 4> fields;
  fields.fill(SIZE_MAX);
  VertexLayout layout{sizeof(T), masks.values(), masks.floats(), fields.data()};
  if constexpr (detail::HasFieldList<T>) {
    layout.names = ParticlebenchFields<T>::names;
    ParticlebenchFields<T>::List::each(
        []<class Field>(std::type_identity<Field>, std::size_t offset, std::size_t place) {
          for (std::size_t byte = offset; byte < offset + sizeof(Field); ++byte)
            fields[byte / 4] = place;
        });
  }
  return layout;
}

}  // namespace particlebench::bench
