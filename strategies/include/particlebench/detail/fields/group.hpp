// Copies of a few particles, and words for where two of them differ.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <new>
#include <string_view>
#include <type_traits>

#include "particlebench/detail/fields/field_list.hpp"

namespace particlebench::detail {

// An object's bytes. They own nothing, whatever the object does.
template <class T>
struct BytesOf {
  T& object() { return *std::launder(reinterpret_cast<T*>(bytes)); }
  const T& object() const { return *std::launder(reinterpret_cast<const T*>(bytes)); }
  alignas(T) std::byte bytes[sizeof(T)];
};

// A whole number of packs on every target.
inline constexpr std::size_t group_slots = 16;

template <class P>
struct Group {
  void operator()(const P& particle) {
    std::memcpy(at[size++].bytes, static_cast<const void*>(&particle), sizeof(P));
  }

  // Takes the nth 16 of an array. False if it is not that long.
  bool take(const P* particles, std::size_t count, std::size_t nth) {
    for (std::size_t i = nth * group_slots; i < std::min(count, (nth + 1) * group_slots); ++i)
      (*this)(particles[i]);
    return nth * group_slots < count;
  }

  // A draw sees only these.
  void keep_survivors(const auto& kernel) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size; ++i) {
      if (kernel(at[i].object())) at[kept++] = at[i];
    }
    size = kept;
  }

  BytesOf<P> at[group_slots];
  std::size_t size = 0;
};

template <class P>
bool differ_in_unlisted(const BytesOf<P>& a, const BytesOf<P>& b) {
  static constexpr auto pieces = tabulate<Leaf>([](auto use) {
    each_unlisted_piece<P>([&](std::size_t offset, std::size_t bytes) {
      use(Leaf{offset, 0, bytes, Holds::unlisted_bytes});
    });
  });
  return std::any_of(pieces.at, pieces.at + pieces.size, [&](const Leaf& piece) {
    return std::memcmp(a.bytes + piece.offset, b.bytes + piece.offset, piece.bytes) != 0;
  });
}

// A short message, which allocates nothing.
struct Text {
  void add(std::string_view words) {
    const std::size_t used = std::strlen(letters);
    std::memcpy(letters + used, words.data(), std::min(words.size(), sizeof letters - 1 - used));
  }

  void add(double number) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.9g", number);
    add(digits);
  }

  char letters[160]{};
};

// The nth of "a, b, c".
inline std::string_view nth_name(std::string_view names, std::size_t index) {
  for (; index != 0; --index) names.remove_prefix(names.find(',') + 1);
  names.remove_prefix(names.find_first_not_of(' '));
  names.remove_suffix(names.size() - std::min(names.size(), names.find_first_of(", ")));
  return names;
}

// The path to the number at `offset`, such as ".body.pos[1]".
template <class T>
void add_path([[maybe_unused]] Text& text, [[maybe_unused]] std::size_t offset) {
  if constexpr (FixedArray<T>) {
    using Element = typename ElementOf<T>::type;
    const std::size_t index = offset / sizeof(Element);
    text.add("["), text.add(static_cast<double>(index)), text.add("]");
    add_path<Element>(text, offset % sizeof(Element));
  } else if constexpr (HasFieldList<T>) {
    using Fields = ParticlebenchFields<T>;
    Fields::List::each([&]<class F>(std::type_identity<F>, std::size_t at, std::size_t index) {
      if (offset < at || offset - at >= sizeof(F)) return;
      text.add("."), text.add(nth_name(Fields::names, index));
      add_path<F>(text, offset - at);
    });
  }
}

}  // namespace particlebench::detail
