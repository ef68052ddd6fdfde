// Names a number in a struct, for a message.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

#include "particlebench/detail/fields/field_list.hpp"

namespace particlebench::detail {

// The nth of "a, b, c".
inline std::string nth_name(std::string_view names, std::size_t index) {
  for (; index != 0; --index) names.remove_prefix(names.find(',') + 1);
  names.remove_prefix(names.find_first_not_of(' '));
  return std::string(names.substr(0, names.find_first_of(", ")));
}

// The path to the number at `offset`, such as ".body.pos[1]".
template <class T>
std::string path_to([[maybe_unused]] std::size_t offset) {
  std::string path;
  if constexpr (FixedArray<T>) {
    using Element = typename ElementOf<T>::type;
    path.append("[").append(std::to_string(offset / sizeof(Element))).append("]");
    path += path_to<Element>(offset % sizeof(Element));
  } else if constexpr (HasFieldList<T>) {
    using Fields = ParticlebenchFields<T>;
    Fields::List::each([&]<class F>(std::type_identity<F>, std::size_t at, std::size_t index) {
      if (offset >= at && offset - at < sizeof(F))
        path.append(".").append(nth_name(Fields::names, index)).append(path_to<F>(offset - at));
    });
  }
  return path;
}

}  // namespace particlebench::detail
